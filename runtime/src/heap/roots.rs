//! The roots that Rust code holds outside the stack: the executor's [`RootSet`]s, and the host's values.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use rustc_hash::FxHashSet;

use super::Object;
use super::generational_list::Generation;
use crate::{Runtime, Value};

/// The values that the host holds, some of them in the contents of handles.
pub trait HostRoots {
    /// For a minor collection: gives `keep` each value that the host has come to hold since the last call.
    fn visit_recent(&self, keep: &mut dyn FnMut(Value));
    /// For a major collection: gives `keep` the values that live in any case, and those in the handles that have been
    /// reached. It gets the content of every handle, with whether that has been reached.
    fn visit_all(&self, contents: &mut dyn Iterator<Item = (&dyn Any, bool)>, keep: &mut dyn FnMut(Value));
    /// Gives `keep` the values in the content of a handle.
    fn visit_content(&self, content: &dyn Any, keep: &mut dyn FnMut(Value));
    /// Ends a major collection's marking. The values that fail the test are about to be freed.
    fn sweep(&self, lives: &mut dyn FnMut(Value) -> bool);
    /// The memory that the content of a handle owns now, beyond what it was made with.
    fn owned_bytes(&self, content: &dyn Any) -> usize;
}

/// Keeps values alive until its last clone is dropped.
#[derive(Clone, Default)]
pub struct RootSet(Rc<Values>);

#[derive(Default)]
struct Values {
    all: RefCell<FxHashSet<Value>>,
    has_young: Cell<bool>,
}

impl RootSet {
    /// A set that keeps these values alive.
    #[must_use]
    pub fn of(rt: &Runtime, values: &[Value]) -> RootSet {
        let roots = RootSet::default();
        for &value in values {
            roots.add(rt, value);
        }
        roots
    }

    /// Keeps `value` alive, and returns it.
    pub fn add(&self, rt: &Runtime, value: Value) -> Value {
        if rt.layout(value.ty).payload_is_pointer() {
            let registry = &rt.heap.root_sets;
            let mut values = self.0.all.borrow_mut();
            if values.is_empty() {
                registry.all.add(self);
            }
            if Object::of(value).is_young() && !self.0.has_young.replace(true) {
                registry.with_young.add(self);
            }
            values.insert(value);
        }
        value
    }

    pub(crate) fn values(&self) -> Vec<Value> {
        self.0.all.borrow().iter().copied().collect()
    }

    /// A set with the same values, whose additions don't last as long as this one.
    pub fn fork(&self, rt: &Runtime) -> RootSet {
        let fork = RootSet::default();
        for &value in self.0.all.borrow().iter() {
            fork.add(rt, value);
        }
        fork
    }
}

#[derive(Default)]
pub(super) struct Registry {
    all: SetList,
    with_young: SetList,
}

#[derive(Default)]
struct SetList(RefCell<Vec<Weak<Values>>>);

impl SetList {
    fn add(&self, set: &RootSet) {
        let mut sets = self.0.borrow_mut();
        if sets.len() == sets.capacity() {
            sets.retain(|set| set.strong_count() > 0);
            let room = sets.len();
            sets.reserve(room);
        }
        sets.push(Rc::downgrade(&set.0));
    }
}

impl Registry {
    /// Visits at least the values of a generation. The young ones are visited only once, since they are then promoted.
    pub fn for_each(&self, generation: Generation, mut visit: impl FnMut(Value)) {
        let mut visit_set = |set: &Weak<Values>| {
            let Some(set) = set.upgrade() else { return false };
            set.has_young.set(false);
            set.all.borrow().iter().copied().for_each(&mut visit);
            true
        };
        for set in self.with_young.0.borrow_mut().drain(..) {
            visit_set(&set);
        }
        if generation == Generation::Old {
            self.all.0.borrow_mut().retain(visit_set);
        }
    }
}
