//! Finds the metadata that lives, with a work list.

use std::any::Any;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Reached, Traceable};
use crate::fiber::Fiber;
use crate::heap::{Found, HeapWalk};
use crate::symbol::is_generated_name;
use crate::types::{Constant, SHARING_SIZE, TypeKind, TypeName};
use crate::{BindingId, MethodId, ModuleId, Runtime, Symbol, Type, Value};

/// The executor's part in a trace.
pub trait MetadataHolder {
    fn trace_roots(&self, tracer: &mut MetadataTracer);
    /// Traces the content of a handle, if it is of one of the executor's types.
    fn trace_content(&self, content: &dyn Any, tracer: &mut MetadataTracer);
    /// Traces what a generated name stands for.
    fn trace_generated_name(&self, name: &str, tracer: &mut MetadataTracer);
}

#[derive(Clone, Copy)]
pub(super) enum Item {
    Type(Type),
    Declaration(TypeName),
    Method(MethodId),
    Module(ModuleId),
    Binding(BindingId),
    Symbol(Symbol),
}

pub struct MetadataTracer<'a> {
    rt: &'a Runtime,
    holder: &'a dyn MetadataHolder,
    heap: HeapWalk<'a>,
    pub(super) reached: Reached,
    work: Vec<Item>,
    /// The methods that no call can run unless a declaration lives.
    waiting: FxHashMap<TypeName, Vec<MethodId>>,
    /// The addresses of the shared Rust values that have been traced.
    shared: FxHashSet<usize>,
    /// It is looking at dead objects, which no script can reach. They bring no global and no method to life.
    is_in_garbage: bool,
}

/// Gives `None` if the heap can't be walked.
pub(super) fn trace(rt: &Runtime, holder: &dyn MetadataHolder) -> Option<Reached> {
    let mut tracer = MetadataTracer {
        rt,
        holder,
        heap: HeapWalk::new(rt)?,
        reached: Reached::default(),
        work: Vec::new(),
        waiting: FxHashMap::default(),
        shared: FxHashSet::default(),
        is_in_garbage: false,
    };
    tracer.add_roots();
    tracer.drain();

    // Dead metadata has kept these alive so far. The heap's collector may still scan them, so their types stay this time.
    tracer.is_in_garbage = true;
    tracer.heap.add_all_objects();
    for value in rt.heap.values_in_root_sets() {
        tracer.value(value);
    }
    tracer.drain();
    Some(tracer.reached)
}

impl MetadataTracer<'_> {
    fn add_roots(&mut self) {
        let rt = self.rt;
        for number in 0..=rt.main.as_u32() {
            self.add(Item::Module(ModuleId::from_u32(number)));
        }
        for ty in rt.types.built_in() {
            self.add(Item::Type(ty));
        }
        for (name, declaration) in rt.types.named_declarations() {
            if rt.properties(ModuleId::from_u32(declaration.module)).is_built_in {
                self.add(Item::Declaration(name));
            }
        }
        self.reached.sources.extend(rt.library_files.borrow().values());
        for value in rt.heap.values_held_outside().into_iter().chain(rt.permanent.values()) {
            self.value(value);
        }
        for root in rt.lasting_metadata.borrow().iter() {
            root.trace(self);
        }
        for method in rt.methods_in_tables() {
            self.consider(method);
        }
        self.holder.trace_roots(self);
    }

    pub(super) fn add(&mut self, item: Item) {
        let reached = &mut self.reached;
        let is_new = match item {
            Item::Type(ty) => reached.types.insert(ty),
            Item::Declaration(name) => reached.declarations.insert(name),
            Item::Module(module) => reached.modules.insert(module),
            Item::Method(method) => !self.is_in_garbage && reached.methods.insert(method),
            Item::Binding(binding) => !self.is_in_garbage && reached.bindings.insert(binding),
            Item::Symbol(symbol) => self.rt.symbols.is_generated(symbol) && reached.symbols.insert(symbol),
        };
        if is_new {
            self.work.push(item);
        }
    }

    pub(super) fn value(&mut self, value: Value) {
        let rt = self.rt;
        self.add(Item::Type(value.ty()));
        self.heap.add(value);
        rt.for_each_number_in(value, &mut |number| self.add(item_for(rt, number)));
    }

    /// Traces a name that is held as text.
    pub(super) fn name(&mut self, name: &str) {
        if is_generated_name(name) {
            self.holder.trace_generated_name(name, self);
        }
    }

    /// Says whether a Rust value that has several owners is met for the first time.
    pub(super) fn is_first_visit<T: ?Sized>(&mut self, shared: &Rc<T>) -> bool {
        Rc::strong_count(shared) == 1 || self.shared.insert(Rc::as_ptr(shared).addr())
    }

    fn drain(&mut self) {
        let mut found = Vec::new();
        loop {
            if let Some(item) = self.work.pop() {
                self.scan(item);
            } else if self.heap.scan_next(&mut found) {
                for found in found.drain(..) {
                    match found {
                        Found::Type(ty) => self.add(Item::Type(ty)),
                        Found::Value(value) => self.value(value),
                        Found::Content(content) => self.scan_content(&*content),
                    }
                }
            } else {
                return;
            }
        }
    }

    fn scan(&mut self, item: Item) {
        let rt = self.rt;
        match item {
            Item::Type(ty) => rt.for_each_part_of_type(ty, |part| self.add(part)),
            Item::Declaration(name) => self.scan_declaration(name),
            Item::Method(method) => rt.method(method).trace(self),
            Item::Module(module) => rt.trace_module(module, !self.is_in_garbage, self),
            Item::Binding(binding) => rt.binding(binding).trace(self),
            Item::Symbol(symbol) => self.name(rt.text(symbol)),
        }
    }

    fn scan_declaration(&mut self, name: TypeName) {
        let rt = self.rt;
        let declaration = rt.types.declaration(name);
        declaration.name.trace(self);
        ModuleId::from_u32(declaration.module).trace(self);
        declaration.wrapper.trace(self);
        declaration.params.trace(self);
        declaration.fields.trace(self);
        rt.types.supertype_as_declared(name).trace(self);
        if !self.is_in_garbage {
            rt.trace_deferred_methods(name, self);
            for method in self.waiting.remove(&name).unwrap_or_default() {
                self.consider(method);
            }
        }
    }

    fn scan_content(&mut self, content: &dyn Any) {
        if let Some(fiber) = content.downcast_ref::<Fiber>() {
            fiber.values_to_start_with().trace(self);
        }
        self.rt.heap.host_values_in(content).trace(self);
        if !self.is_in_garbage {
            self.holder.trace_content(content, self);
        }
    }

    /// Adds a method if some call could run it, and else lets it wait for the declarations that might change that.
    fn consider(&mut self, method: MethodId) {
        let mut missing = Vec::new();
        if self.may_have_instances(self.rt.method(method).signature, &mut missing) {
            return self.add(Item::Method(method));
        }
        for name in missing {
            self.waiting.entry(name).or_default().push(method);
        }
    }

    /// Whether a value of a type could be made from the declarations that have been reached.
    ///
    /// A variable counts as its upper bound. That leaves out `Union{}`, which is below every bound: a method for
    /// `Type{<:Order}` isn't kept just for it.
    fn may_have_instances(&self, ty: Type, missing: &mut Vec<TypeName>) -> bool {
        match *self.rt.types.kind(ty) {
            // Its parts may be shared, and the search could take exponential time.
            _ if self.rt.types.size(ty) > 16 * SHARING_SIZE => true,
            TypeKind::Data { name, .. } if !self.reached.declarations.contains(&name) => {
                missing.push(name);
                false
            }
            TypeKind::Data { ref params, .. } => params.iter().all(|&param| self.may_have_instances(param, missing)),
            TypeKind::Union(ref members) => members.iter().any(|&member| self.may_have_instances(member, missing)),
            TypeKind::UnionAll { body: inner, .. } | TypeKind::Var { upper: inner, .. } => {
                self.may_have_instances(inner, missing)
            }
            TypeKind::Constant(Constant::Bits { ty, .. }) => self.may_have_instances(ty, missing),
            TypeKind::Bottom | TypeKind::Vararg { .. } | TypeKind::Constant(Constant::Tuple(_)) => true,
        }
    }
}

/// The metadata that a symbol, a module or an unfinished type stands for.
fn item_for(rt: &Runtime, number: Value) -> Item {
    let item = number.as_symbol().map(Item::Symbol).or(number.as_module().map(Item::Module));
    item.or_else(|| rt.as_type(number).map(Item::Type)).expect("there are no other numbers of metadata")
}

impl Runtime {
    pub(super) fn for_each_part_of_type(&self, ty: Type, mut visit: impl FnMut(Item)) {
        let kind = self.types.kind(ty);
        for child in kind.children() {
            visit(Item::Type(child));
        }
        match *kind {
            TypeKind::Data { name, .. } => visit(Item::Declaration(name)),
            TypeKind::Var { name, .. } => visit(Item::Symbol(name)),
            TypeKind::Constant(Constant::Bits { ty, ref bytes }) => {
                visit(Item::Type(ty));
                self.for_each_number_in_bytes(ty, bytes, &mut |number| visit(item_for(self, number)));
            }
            _ => {}
        }
    }
}
