//! Weak references and finalizers.
//!
//! A pause can't run a script, so it only queues the finalizers of dead objects.
//! They run where any script could: in a call of `GC.gc` or `finalizer`, between two statements at top level, or when
//! the host asks.

use std::cell::{Cell, RefCell};

use scopeguard::defer;

use super::generational_list::{Generation, GenerationalList};
use super::header::Variant;
use super::{Heap, Object, RootSet, offsets};
use crate::{Outcome, Runtime, Storage, Type, Value};

/// What a finalizer is charged: its entry in a list that is half full.
const BYTES_EACH: usize = 2 * size_of::<Finalizer>();

#[derive(Clone, Copy)]
struct Finalizer {
    object: Value,
    function: Value,
}

#[derive(Default)]
pub(super) struct Finalizers {
    registered: RefCell<GenerationalList<Finalizer>>,
    /// They are roots. The last runs first.
    due: RefCell<GenerationalList<Finalizer>>,
    is_running: Cell<bool>,
    /// How many more times scripts have forbidden finalizers than allowed them.
    inhibitions: Cell<usize>,
    /// How many weak references have been cleared.
    clearings: Cell<u64>,
}

impl Finalizers {
    pub fn bytes(&self) -> usize {
        BYTES_EACH * (self.registered.borrow().all().len() + self.due.borrow().all().len())
    }

    /// Makes the finalizers of some objects due.
    pub fn queue(&self, generation: Generation, mut is_dead: impl FnMut(Value) -> bool) {
        let mut due = self.due.borrow_mut();
        for finalizer in self.registered.borrow_mut().extract(generation, |finalizer| is_dead(finalizer.object)) {
            due.push(finalizer);
        }
    }

    pub fn for_each_due(&self, generation: Generation, mut visit: impl FnMut(Value)) {
        for finalizer in self.due.borrow().of(generation) {
            visit(finalizer.object);
            visit(finalizer.function);
        }
    }

    pub fn for_each_function(&self, generation: Generation, mut visit: impl FnMut(Value)) {
        for finalizer in self.registered.borrow().of(generation) {
            visit(finalizer.function);
        }
    }

    pub fn for_each_value(&self, mut visit: impl FnMut(Value)) {
        for finalizer in self.registered.borrow().all().iter().chain(self.due.borrow().all()) {
            visit(finalizer.object);
            visit(finalizer.function);
        }
    }

    /// Ends a minor collection.
    pub fn promote(&self) {
        self.registered.borrow_mut().promote();
        self.due.borrow_mut().promote();
    }
}

impl Object {
    /// The field of a weak reference, unless it is undefined.
    pub(super) fn weak_target(self) -> Option<Value> {
        let slot = self.at::<Value>(offsets::FIELDS);
        // SAFETY: a weak reference has one field, which holds a whole value. Its type word is valid or zero.
        unsafe { slot.cast::<Option<Type>>().read().map(|_| slot.read()) }
    }
}

impl Heap {
    pub(super) fn clear_weak_reference(&self, reference: Object) {
        self.finalizers.clearings.update(|count| count + 1);
        // SAFETY: as in `weak_target`. The field may hold any value, and this one is no reference.
        unsafe { reference.at::<Value>(offsets::FIELDS).write(Value::NOTHING) };
    }

    /// How many weak references have been cleared so far.
    pub fn cleared_weak_references(&self) -> u64 {
        self.finalizers.clearings.get()
    }

    #[inline]
    pub fn has_due_finalizers(&self) -> bool {
        !self.finalizers.due.borrow().all().is_empty()
    }

    pub fn is_in_finalizer(&self) -> bool {
        self.finalizers.is_running.get()
    }

    /// Finalizers run only while each call with `false` has been followed by one with `true`.
    pub fn enable_finalizers(&self, enables: bool) {
        self.finalizers.inhibitions.update(|count| if enables { count.saturating_sub(1) } else { count + 1 });
    }

    pub fn has_finalizers(&self) -> bool {
        self.finalizers.bytes() > 0
    }
}

impl Runtime {
    /// An instance of `ty` whose field is `target` until that dies, and then `nothing`.
    /// The type must be a mutable struct with one field, of type `Any`.
    pub fn new_weak_reference(&self, ty: Type, target: Value) -> Option<Value> {
        let reference = self.new_struct(ty, &[target])?;
        let layout = self.layout(ty);
        let fits = matches!(*layout.fields, [field] if field.storage == Storage::Dynamic && field.ty == Type::ANY);
        (fits && layout.is_mutable()).then(|| {
            Object::of(reference).set_variant(Variant::WeakReference);
            reference
        })
    }

    /// Has `function` called with `object` some time after that has died.
    pub fn add_finalizer(&self, object: Value, function: Value) {
        self.heap.count(BYTES_EACH);
        self.heap.finalizers.registered.borrow_mut().push(Finalizer { object, function });
    }

    /// Runs the finalizers of an object now, newest first, and forgets them.
    pub fn finalize(&self, object: Value) -> Outcome<()> {
        let mut registered = self.heap.finalizers.registered.borrow_mut();
        self.meter().spend_on_bytes(size_of_val(registered.all()));
        let taken = registered.extract(Generation::Old, |finalizer| finalizer.object == object);
        drop(registered);
        let _roots = RootSet::of(self, &taken.iter().map(|finalizer| finalizer.function).collect::<Vec<_>>());
        taken.into_iter().rev().try_for_each(|finalizer| self.run_finalizer(finalizer))
    }

    /// Makes all finalizers due, as at the end of a program.
    pub fn queue_all_finalizers(&self) {
        self.heap.finalizers.queue(Generation::Old, |_| true);
    }

    /// Runs the finalizers that are due, unless one is running or they are forbidden. Only a halt makes it fail.
    pub fn run_finalizers(&self) -> Outcome<()> {
        let finalizers = &self.heap.finalizers;
        while !finalizers.is_running.get() && finalizers.inhibitions.get() == 0 && !self.is_loading() {
            let Some(finalizer) = finalizers.due.borrow_mut().pop() else { break };
            self.run_finalizer(finalizer)?;
        }
        Ok(())
    }

    fn run_finalizer(&self, finalizer: Finalizer) -> Outcome<()> {
        let is_running = &self.heap.finalizers.is_running;
        let was_running = is_running.replace(true);
        defer! { is_running.set(was_running); }
        let call = [self.base("run_finalizer")?, finalizer.function, finalizer.object];
        self.without_suspension(|| self.in_world(self.latest_world(), || self.call(&call))).map(drop)
    }
}
