//! Values attached to objects from outside. Each is an ephemeron: it lives as long as both its object and its
//! key do, and keeps neither alive.

use std::cell::{Cell, RefCell};

use rustc_hash::FxHashMap;

use super::Heap;
use crate::{Runtime, Value};

/// What an ephemeron is charged: its entry in a table that is half full.
const BYTES_EACH: usize = 2 * size_of::<Ephemeron>();

#[derive(Clone, Copy)]
pub(super) struct Ephemeron {
    pub object: Value,
    pub key: Value,
    pub value: Value,
}

#[derive(Default)]
pub(super) struct Ephemerons {
    all: RefCell<FxHashMap<(Value, Value), Value>>,
    recent: [Cell<RecentEphemeron>; 1 << RecentEphemeron::INDEX_BITS],
}

/// The answer to a look-up since the last collection, which machine code finds without a call.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub struct RecentEphemeron {
    pub object: Value,
    pub key: Value,
    pub answer: Value,
}

impl RecentEphemeron {
    /// Its index is the top bits of the sum of both payloads, times the factor.
    pub const INDEX_BITS: u32 = 5;
    pub const FACTOR: u64 = 0x9e37_79b9_7f4a_7c15;
}

impl Default for RecentEphemeron {
    fn default() -> Self {
        RecentEphemeron { object: Value::UNSET, key: Value::UNSET, answer: Value::NOTHING }
    }
}

impl Ephemerons {
    pub fn for_each(&self, mut visit: impl FnMut(Ephemeron)) {
        for (&(object, key), &value) in self.all.borrow().iter() {
            visit(Ephemeron { object, key, value });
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
        let hash = object.bits.wrapping_add(key.bits).wrapping_mul(RecentEphemeron::FACTOR);
        self.recent[(hash >> (64 - RecentEphemeron::INDEX_BITS)) as usize].set(RecentEphemeron { object, key, answer });
    }
}

impl Heap {
    pub fn recent_ephemerons(&self) -> *const RecentEphemeron {
        self.ephemerons.recent.as_ptr().cast()
    }
}

impl Runtime {
    /// Objects and keys are compared by their words, so each should be mutable or no heap object at all.
    pub fn attach(&self, object: Value, key: Value, value: Value) {
        if self.heap.ephemerons.all.borrow_mut().insert((object, key), value).is_none() {
            self.heap.count(BYTES_EACH);
        }
        self.heap.ephemerons.remember(object, key, value);
    }

    /// What has been attached, or `nothing`.
    pub fn ephemeron(&self, object: Value, key: Value) -> Value {
        let answer = self.heap.ephemerons.all.borrow().get(&(object, key)).copied().unwrap_or(Value::NOTHING);
        self.heap.ephemerons.remember(object, key, answer);
        answer
    }
}
