//! Values attached to objects from outside. An attachment is an ephemeron: it lives as long as both its object and its
//! key do, and keeps neither alive.

use std::cell::{Cell, RefCell};

use rustc_hash::FxHashMap;

use super::Heap;
use crate::{Runtime, Value};

/// What an attachment is charged: its entry in a table that is half full.
const BYTES_EACH: usize = 2 * size_of::<Attachment>();

#[derive(Clone, Copy)]
pub(super) struct Attachment {
    pub object: Value,
    pub key: Value,
    pub value: Value,
}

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
    pub fn for_each(&self, mut visit: impl FnMut(Attachment)) {
        for (&(object, key), &value) in self.all.borrow().iter() {
            visit(Attachment { object, key, value });
        }
    }

    /// Drops those whose object or key doesn't live.
    pub fn retain(&self, mut lives: impl FnMut(Value) -> bool) {
        for recent in &self.recent {
            recent.take();
        }
        self.all.borrow_mut().retain(|&(object, key), _| lives(object) && lives(key));
    }

    pub fn bytes(&self) -> usize {
        self.all.borrow().len() * BYTES_EACH
    }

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
        if self.heap.attachments.all.borrow_mut().insert((object, key), value).is_none() {
            self.heap.count(BYTES_EACH);
        }
        self.heap.attachments.remember(object, key, value);
    }

    /// What has been attached, or `nothing`.
    pub fn attachment(&self, object: Value, key: Value) -> Value {
        let answer = self.heap.attachments.all.borrow().get(&(object, key)).copied().unwrap_or(Value::NOTHING);
        self.heap.attachments.remember(object, key, answer);
        answer
    }
}
