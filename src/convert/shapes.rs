//! Bounds the number of script types that one Rust type makes through serde.
//!
//! serde shows values and no declarations, so each mix of `None` and `Some`, and each tree of variants, looks like a type
//! of its own. Whoever sends the data picks those, and each costs memory and compiled code.

use std::cell::RefCell;
use std::hash::{BuildHasher, Hash};

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

/// The guide gives this number.
const MOST_SHAPES: usize = 64;

/// For the name of each Rust type, the hashes of the containers that have been given exact types.
#[derive(Default)]
pub(crate) struct Shapes(RefCell<FxHashMap<&'static str, FxHashSet<u64>>>);

impl Shapes {
    /// Whether a container within a Rust type may have the exact types of its items.
    pub fn admit(&self, rust_type: &'static str, shape: impl Hash) -> bool {
        let hash = FxBuildHasher.hash_one(shape);
        let mut all = self.0.borrow_mut();
        let known = all.entry(rust_type).or_default();
        known.contains(&hash) || known.len() < MOST_SHAPES && known.insert(hash)
    }
}
