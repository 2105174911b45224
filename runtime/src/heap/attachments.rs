//! Values attached to objects from outside. An attachment lives as long as both its object and its key do,
//! and keeps neither alive.

use std::cell::{Cell, RefCell};

use rustc_hash::FxHashMap;

use super::{Heap, Marker, Object};
use crate::{Runtime, Value};

#[derive(Default)]
pub(super) struct Attachments {
    all: RefCell<FxHashMap<(Value, Value), Value>>,
    recent: [Cell<RecentAttachment>; 1 << RecentAttachment::INDEX_BITS],
}

/// The answer to a look-up since the last collection, which machine code finds without a call.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub struct RecentAttachment {
    pub object: Value,
    pub key: Value,
    pub answer: Value,
}

impl RecentAttachment {
    /// Its index is the top bits of the sum of both payloads, times the factor.
    pub const INDEX_BITS: u32 = 5;
    pub const FACTOR: u64 = 0x9e37_79b9_7f4a_7c15;
}

impl Default for RecentAttachment {
    fn default() -> Self {
        RecentAttachment { object: Value::UNSET, key: Value::UNSET, answer: Value::NOTHING }
    }
}

impl Attachments {
    fn remember(&self, object: Value, key: Value, answer: Value) {
        let hash = object.bits.wrapping_add(key.bits).wrapping_mul(RecentAttachment::FACTOR);
        self.recent[(hash >> (64 - RecentAttachment::INDEX_BITS)) as usize].set(RecentAttachment {
            object,
            key,
            answer,
        });
    }
}

impl Heap {
    pub fn recent_attachments(&self) -> *const RecentAttachment {
        self.attachments.recent.as_ptr().cast()
    }
}

impl Runtime {
    /// Objects and keys are compared by their words, so each should be mutable or no heap object at all.
    pub fn attach(&self, object: Value, key: Value, value: Value) {
        self.heap.attachments.all.borrow_mut().insert((object, key), value);
        self.heap.attachments.remember(object, key, value);
    }

    /// What has been attached, or `nothing`.
    pub fn attachment(&self, object: Value, key: Value) -> Value {
        let answer = self.heap.attachments.all.borrow().get(&(object, key)).copied().unwrap_or(Value::NOTHING);
        self.heap.attachments.remember(object, key, answer);
        answer
    }

    /// Marks the attachments whose objects and keys are marked, and says whether there was a new one.
    pub(super) fn mark_attachments(&self, marker: &mut Marker) -> bool {
        let mut found = false;
        for (&(object, key), &value) in self.heap.attachments.all.borrow().iter() {
            if !self.is_marked(value) && self.is_marked(object) && self.is_marked(key) {
                marker.keep(value);
                found = true;
            }
        }
        found
    }

    pub(super) fn sweep_attachments(&self) {
        self.heap.attachments.recent.iter().for_each(|recent| _ = recent.take());
        self.heap
            .attachments
            .all
            .borrow_mut()
            .retain(|&(object, key), _| self.is_marked(object) && self.is_marked(key));
    }

    fn is_marked(&self, value: Value) -> bool {
        !self.layout(value.ty).payload_is_pointer() || self.heap.space.is_marked(Object::of(value))
    }
}
