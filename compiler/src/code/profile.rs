//! Type profiles: the argument types that calls have met in the interpreter.
//!
//! Passes renumber statements, so a call is known by its place and its length. Where two share these, a guard fails
//! and nothing worse happens.

use fourtrack_runtime::Type;
use fourtrack_runtime::ir::{Place, Statement};
use rustc_hash::FxHashMap;

/// A call that has met too many has no lists, and one that has never run has no entry.
#[derive(Clone, Default)]
pub(crate) struct TypeProfile(pub FxHashMap<(Place, usize), Option<Vec<Vec<Type>>>>);

impl TypeProfile {
    pub fn key(call: &Statement) -> (Place, usize) {
        (call.place, call.args.len())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn has_run(&self, call: &Statement) -> bool {
        self.0.contains_key(&TypeProfile::key(call))
    }

    /// Whether the call has run, and only ever with other types.
    pub fn never_met(&self, call: &Statement, types: &[Type]) -> bool {
        let lists = self.0.get(&TypeProfile::key(call)).and_then(Option::as_ref);
        lists.is_some_and(|lists| !lists.is_empty() && lists.iter().all(|met| met != types))
    }
}
