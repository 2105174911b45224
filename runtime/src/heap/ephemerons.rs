//! Values attached to objects from outside. Each is an ephemeron: it lives as long as both its object and its
//! key do, and keeps neither alive.

use std::cell::{Cell, RefCell};

use rustc_hash::{FxHashMap, FxHashSet};

use super::generational_list::Generation;
use super::{Heap, Object};
use crate::{Runtime, Value};

/// What an ephemeron is charged: its entry in a table that is half full.
const BYTES_EACH: usize = 2 * size_of::<Ephemeron>();

#[derive(Clone, Copy)]
pub(super) struct Ephemeron {
    pub object: Value,
    pub key: Value,
    pub value: Value,
}

pub(super) struct Ephemerons {
    all: RefCell<FxHashMap<(Value, Value), Value>>,
    /// The object and the key of each that has got a young part since the last collection.
    young: RefCell<FxHashSet<(Value, Value)>>,
    recent: [Cell<RecentEphemeron>; 1 << RecentEphemeron::INDEX_BITS],
}

impl Default for Ephemerons {
    fn default() -> Self {
        Ephemerons {
            all: RefCell::default(),
            young: RefCell::default(),
            recent: std::array::from_fn(|_| Cell::default()),
        }
    }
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
    pub const INDEX_BITS: u32 = 8;
    pub const FACTOR: u64 = 0x9e37_79b9_7f4a_7c15;
}

impl Default for RecentEphemeron {
    fn default() -> Self {
        RecentEphemeron { object: Value::UNSET, key: Value::UNSET, answer: Value::NOTHING }
    }
}

impl Ephemerons {
    pub fn for_each(&self, generation: Generation, mut visit: impl FnMut(Ephemeron)) {
        let all = self.all.borrow();
        let mut visit = |&(object, key): &(Value, Value), &value: &Value| visit(Ephemeron { object, key, value });
        match generation {
            Generation::Young => self.young.borrow().iter().for_each(|pair| visit(pair, &all[pair])),
            Generation::Old => all.iter().for_each(|(pair, value)| visit(pair, value)),
        }
    }

    /// Drops those of a generation whose object or key doesn't live.
    pub fn retain(&self, generation: Generation, mut lives: impl FnMut(Value) -> bool) {
        for recent in &self.recent {
            recent.take();
        }
        let mut all = self.all.borrow_mut();
        let mut stays = |&(object, key): &(Value, Value)| lives(object) && lives(key);
        for pair in self.young.take().iter().filter(|pair| !stays(pair)) {
            all.remove(pair);
        }
        if generation == Generation::Old {
            all.retain(|pair, _| stays(pair));
            let room = 2 * all.len();
            all.shrink_to(room);
        }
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
        if [object, key, value].into_iter().any(|part| self.is_young(part)) {
            self.heap.ephemerons.young.borrow_mut().insert((object, key));
        }
        self.heap.ephemerons.remember(object, key, value);
    }

    fn is_young(&self, value: Value) -> bool {
        self.layout(value.ty).payload_is_pointer() && Object::of(value).is_young()
    }

    /// What has been attached, or `nothing`.
    pub fn ephemeron(&self, object: Value, key: Value) -> Value {
        let answer = self.heap.ephemerons.all.borrow().get(&(object, key)).copied().unwrap_or(Value::NOTHING);
        self.heap.ephemerons.remember(object, key, answer);
        self.local_root(answer)
    }
}
