//! Values attached to objects from outside. An attachment lives as long as both its object and its key do,
//! and keeps neither alive.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use super::{Marker, Object};
use crate::{Runtime, Value};

#[derive(Default)]
pub(super) struct Attachments(RefCell<FxHashMap<(Value, Value), Value>>);

impl Runtime {
    /// Objects and keys are compared by their words, so each should be mutable or no heap object at all.
    pub fn attach(&self, object: Value, key: Value, value: Value) {
        self.heap.attachments.0.borrow_mut().insert((object, key), value);
    }

    pub fn attachment(&self, object: Value, key: Value) -> Option<Value> {
        self.heap.attachments.0.borrow().get(&(object, key)).copied()
    }

    /// Marks the attachments whose objects and keys are marked, and says whether there was a new one.
    pub(super) fn mark_attachments(&self, marker: &mut Marker) -> bool {
        let mut found = false;
        for (&(object, key), &value) in self.heap.attachments.0.borrow().iter() {
            if !self.is_marked(value) && self.is_marked(object) && self.is_marked(key) {
                marker.keep(value);
                found = true;
            }
        }
        found
    }

    pub(super) fn sweep_attachments(&self) {
        self.heap.attachments.0.borrow_mut().retain(|&(object, key), _| self.is_marked(object) && self.is_marked(key));
    }

    fn is_marked(&self, value: Value) -> bool {
        !self.layout(value.ty).payload_is_pointer() || self.heap.space.is_marked(Object::of(value))
    }
}
