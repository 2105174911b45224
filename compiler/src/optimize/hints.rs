//! The argument types that calls have met in the interpreter.
//!
//! Passes renumber statements, so a call is known by its place and its length. Where two share these, a guard fails
//! and nothing worse happens.

use fourtrack_runtime::ir::{Op, Place, Statement};
use fourtrack_runtime::{Runtime, Type};
use rustc_hash::FxHashMap;

use crate::infer::Lattice;
use crate::specialize::Specialization;

/// A call that has met too many has no lists, and one that has never run has no entry.
#[derive(Clone, Default)]
pub(crate) struct Hints(FxHashMap<(Place, usize), Option<Vec<Vec<Type>>>>);

fn key(call: &Statement) -> (Place, usize) {
    (call.place, call.args.len())
}

fn may_be(rt: &Runtime, types: &[Type], known: &[Lattice]) -> bool {
    types.iter().zip(known).all(|(&ty, arg)| rt.types.is_leaf(ty) && !arg.meet(rt, ty).is_bottom())
}

impl Hints {
    pub fn of(specialization: &Specialization) -> Hints {
        let mut hints = specialization.inherited.clone().unwrap_or_default();
        let Some(code) = specialization.code.get() else { return hints };
        for (var, call) in
            specialization.ir.statements().filter(|(_, call)| matches!(call.op, Op::Call { passing: None, .. }))
        {
            let Some(seen) = code.seen_types(var) else {
                hints.0.insert(key(call), None);
                continue;
            };
            for types in seen {
                if let Some(lists) = hints.0.entry(key(call)).or_insert(Some(Vec::new())) {
                    lists.extend((!lists.contains(&types)).then_some(types));
                }
            }
        }
        hints
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn has_run(&self, call: &Statement) -> bool {
        self.0.contains_key(&key(call))
    }

    /// Whether the call has run, and only ever with other types.
    pub(super) fn never_met(&self, call: &Statement, types: &[Type]) -> bool {
        let lists = self.0.get(&key(call)).and_then(Option::as_ref);
        lists.is_some_and(|lists| !lists.is_empty() && lists.iter().all(|met| met != types))
    }

    /// The types that a call has met, if they were always the same.
    pub(super) fn only_list(&self, rt: &Runtime, call: &Statement, known: &[Lattice]) -> Option<&[Type]> {
        let mut lists = self.0.get(&key(call))?.iter().flatten().filter(|types| may_be(rt, types, known));
        lists.next().filter(|_| lists.next().is_none()).map(Vec::as_slice)
    }

    /// Removes and returns the lists that say more about a call than is known.
    pub(super) fn take_lists(&mut self, rt: &Runtime, call: &Statement, known: &[Lattice]) -> Vec<Vec<Type>> {
        let lists = self
            .0
            .get_mut(&key(call))
            .and_then(Option::as_mut)
            .filter(|_| known.iter().any(|arg| arg.leaf(rt).is_none()));
        lists.map(|lists| lists.extract_if(.., |types| may_be(rt, types, known)).collect()).unwrap_or_default()
    }
}
