//! The one way for Rust code to keep values alive that lie outside the stack. A set stops counting when its last clone is dropped.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use rustc_hash::FxHashSet;

use crate::{Runtime, Value};

type Values = RefCell<FxHashSet<Value>>;

#[derive(Clone, Default)]
pub struct RootSet(Rc<Values>);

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
            let mut values = self.0.borrow_mut();
            if values.is_empty() {
                rt.heap.root_sets.register(Rc::downgrade(&self.0));
            }
            values.insert(value);
        }
        value
    }

    /// A set with the same values, whose additions don't last as long as this one.
    pub fn fork(&self, rt: &Runtime) -> RootSet {
        let fork = RootSet::default();
        for &value in self.0.borrow().iter() {
            fork.add(rt, value);
        }
        fork
    }
}

#[derive(Default)]
pub(super) struct Registry(RefCell<Vec<Weak<Values>>>);

impl Registry {
    fn register(&self, set: Weak<Values>) {
        let mut sets = self.0.borrow_mut();
        if sets.len() == sets.capacity() {
            sets.retain(|set| set.strong_count() > 0);
            let room = sets.len();
            sets.reserve(room);
        }
        sets.push(set);
    }

    pub fn for_each(&self, mut visit: impl FnMut(Value)) {
        self.0
            .borrow_mut()
            .retain(|set| set.upgrade().inspect(|set| set.borrow().iter().copied().for_each(&mut visit)).is_some());
    }
}
