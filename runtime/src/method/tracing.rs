//! What methods keep alive, and how those that have died are freed.
#![allow(unsafe_code)]

use super::{Body, Closure, Method, MethodId, Methods, Table};
use crate::Runtime;
use crate::metadata::{MetadataTracer, Reached, Traceable};
use crate::types::TypeName;

impl<F: ?Sized> Traceable for Closure<F> {
    fn trace(&self, tracer: &mut MetadataTracer) {
        self.captured.trace(tracer);
    }
}

impl Traceable for Method {
    fn trace(&self, tracer: &mut MetadataTracer) {
        self.name.trace(tracer);
        self.module.trace(tracer);
        self.span.trace(tracer);
        self.signature.trace(tracer);
        self.parameter_names.trace(tracer);
        if let Some(keywords) = &self.keywords {
            keywords.names.trace(tracer);
        }
        match &self.body {
            Body::Lowered(ir) => ir.trace(tracer),
            Body::Lazy(lazy) => {
                lazy.borrow().lower.trace(tracer);
                lazy.borrow().ir.trace(tracer);
            }
            Body::Generated(generator) => generator.trace(tracer),
            Body::Host(function) => function.returns.trace(tracer),
            Body::Primitive(_) => {}
        }
    }
}

impl Methods {
    fn tables(&self) -> impl Iterator<Item = &Table> {
        self.instance_tables.iter().chain(self.constructor_tables.iter()).map(|(_, table)| table)
    }
}

impl Runtime {
    /// Whether a method has not been freed.
    pub fn has_method(&self, id: MethodId) -> bool {
        self.methods.all.contains(id.0)
    }

    pub fn methods_in_tables(&self) -> Vec<MethodId> {
        let mut methods = Vec::new();
        for table in self.methods.tables() {
            methods.extend(table.methods.borrow().iter().map(|&(id, _)| id));
        }
        methods
    }

    pub(crate) fn trace_deferred_methods(&self, callee: TypeName, tracer: &mut MetadataTracer) {
        if let Some(table) = self.methods.instance_tables.get(callee.index()) {
            table.deferred.trace(tracer);
        }
    }

    /// # Safety
    /// No method and no table is borrowed.
    pub(crate) unsafe fn sweep_methods(&self, reached: &Reached) {
        let Methods { all, instance_tables, constructor_tables, newest, replaced } = &self.methods;
        newest.borrow_mut().retain(|_, id| reached.methods.contains(id));
        replaced.borrow_mut().retain(|(id, _)| reached.methods.contains(id));
        for table in self.methods.tables() {
            table.methods.borrow_mut().retain(|(id, _)| reached.methods.contains(id));
            table.withdrawn.borrow_mut().retain(|id, _| reached.methods.contains(id));
        }
        // SAFETY: as the caller promises.
        unsafe {
            for tables in [instance_tables, constructor_tables] {
                tables.retain(|number| reached.declarations.contains(&TypeName::from_index(number)));
            }
            for method in all.retain(|number| reached.methods.contains(&MethodId(number))) {
                self.ledger.refund(size_of::<Method>() + method.bytes_of_code());
            }
        }
    }
}
