//! How Rust values tell a trace which metadata they refer to.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

use fourtrack_lang::{FileId, Span};

use super::tracer::{Item, MetadataTracer};
use crate::ir::{Ir, Op, Operand, Origin, Passing};
use crate::types::{Field, TypeName};
use crate::{BindingId, Match, MethodId, ModuleId, Symbol, Type, Value};

/// Something that refers to metadata, or to values.
pub trait Traceable {
    fn trace(&self, tracer: &mut MetadataTracer);
}

macro_rules! items {
    ($($number:ty => $item:ident,)*) => {$(
        impl Traceable for $number {
            fn trace(&self, tracer: &mut MetadataTracer) {
                tracer.add(Item::$item(*self));
            }
        }
    )*};
}

items! {
    Type => Type,
    TypeName => Declaration,
    MethodId => Method,
    ModuleId => Module,
    BindingId => Binding,
    Symbol => Symbol,
}

impl Traceable for Value {
    fn trace(&self, tracer: &mut MetadataTracer) {
        tracer.value(*self);
    }
}

/// The text of a symbol.
impl Traceable for str {
    fn trace(&self, tracer: &mut MetadataTracer) {
        tracer.name(self);
    }
}

impl Traceable for FileId {
    fn trace(&self, tracer: &mut MetadataTracer) {
        tracer.reached.sources.insert(*self);
    }
}

impl Traceable for Span {
    fn trace(&self, tracer: &mut MetadataTracer) {
        self.file.trace(tracer);
    }
}

impl Traceable for () {
    fn trace(&self, _: &mut MetadataTracer) {}
}

impl<A: Traceable, B: Traceable> Traceable for (A, B) {
    fn trace(&self, tracer: &mut MetadataTracer) {
        self.0.trace(tracer);
        self.1.trace(tracer);
    }
}

impl<T: Traceable> Traceable for [T] {
    fn trace(&self, tracer: &mut MetadataTracer) {
        for item in self {
            item.trace(tracer);
        }
    }
}

impl<T: Traceable> Traceable for Vec<T> {
    fn trace(&self, tracer: &mut MetadataTracer) {
        self[..].trace(tracer);
    }
}

impl<T: Traceable> Traceable for Option<T> {
    fn trace(&self, tracer: &mut MetadataTracer) {
        self.as_slice().trace(tracer);
    }
}

impl<T: Traceable + Copy> Traceable for Cell<T> {
    fn trace(&self, tracer: &mut MetadataTracer) {
        self.get().trace(tracer);
    }
}

impl<T: Traceable> Traceable for RefCell<T> {
    fn trace(&self, tracer: &mut MetadataTracer) {
        self.borrow().trace(tracer);
    }
}

impl<T: Traceable> Traceable for OnceCell<T> {
    fn trace(&self, tracer: &mut MetadataTracer) {
        if let Some(content) = self.get() {
            content.trace(tracer);
        }
    }
}

impl<T: Traceable + ?Sized> Traceable for Rc<T> {
    fn trace(&self, tracer: &mut MetadataTracer) {
        if tracer.is_first_visit(self) {
            (**self).trace(tracer);
        }
    }
}

impl Traceable for Field {
    fn trace(&self, tracer: &mut MetadataTracer) {
        self.name.trace(tracer);
        self.ty.trace(tracer);
    }
}

impl Traceable for Match {
    fn trace(&self, tracer: &mut MetadataTracer) {
        self.method.trace(tracer);
        self.static_params.trace(tracer);
    }
}

impl Traceable for Origin {
    fn trace(&self, tracer: &mut MetadataTracer) {
        self.name.trace(tracer);
        self.module.trace(tracer);
    }
}

impl Traceable for Operand {
    fn trace(&self, tracer: &mut MetadataTracer) {
        self.constant().trace(tracer);
    }
}

impl Traceable for Passing {
    fn trace(&self, tracer: &mut MetadataTracer) {
        if let Passing::Keyword(name) = self {
            name.trace(tracer);
        }
    }
}

impl Traceable for Op {
    fn trace(&self, tracer: &mut MetadataTracer) {
        match self {
            Op::Call { passing, .. } => passing.trace(tracer),
            Op::Global(binding) | Op::SetGlobal(binding) => binding.trace(tracer),
            Op::Defined(name) => name.trace(tracer),
            Op::Narrow(ty) => ty.trace(tracer),
            Op::Param | Op::Copy | Op::Primitive(_) | Op::Load(_) | Op::Store(_) | Op::StaticParam(_) => {}
            Op::Keywords | Op::With | Op::Without | Op::LatestWorld | Op::Invoke(_) => {}
        }
    }
}

impl Traceable for Ir {
    fn trace(&self, tracer: &mut MetadataTracer) {
        self.origin.trace(tracer);
        for statement in self.vars.values() {
            statement.op.trace(tracer);
            statement.args.trace(tracer);
            statement.place.span.trace(tracer);
            statement.name.trace(tracer);
        }
        for (block, data) in &self.blocks {
            self.operands_of(block).for_each(|operand| operand.trace(tracer));
            data.exit_place.span.trace(tracer);
        }
        for name in self.slots.values() {
            name.trace(tracer);
        }
        for (origin, place) in self.inlined.values() {
            origin.trace(tracer);
            place.span.trace(tracer);
        }
    }
}
