//! Reads the interpreter's inline caches into a type profile, and holds that against what inference knows.

use fourtrack_runtime::ir::{Op, Statement};
use fourtrack_runtime::{Runtime, Type};

use crate::code::{Specialization, TypeProfile};
use crate::infer::Lattice;

fn may_be(rt: &Runtime, types: &[Type], known: &[Lattice]) -> bool {
    types.iter().zip(known).all(|(&ty, arg)| rt.types.is_leaf(ty) && !arg.meet(rt, ty).is_bottom())
}

impl TypeProfile {
    pub fn of(specialization: &Specialization) -> TypeProfile {
        let mut profile = specialization.inherited_profile.clone().unwrap_or_default();
        let Some(code) = specialization.code.get() else { return profile };
        for (var, call) in
            specialization.ir.statements().filter(|(_, call)| matches!(call.op, Op::Call { passing: None, .. }))
        {
            let Some(seen) = code.seen_types(var) else {
                profile.0.insert(TypeProfile::key(call), None);
                continue;
            };
            for types in seen {
                if let Some(lists) = profile.0.entry(TypeProfile::key(call)).or_insert(Some(Vec::new())) {
                    lists.extend((!lists.contains(&types)).then_some(types));
                }
            }
        }
        profile
    }

    /// The types that a call has met, if they were always the same.
    pub(super) fn only_list(&self, rt: &Runtime, call: &Statement, known: &[Lattice]) -> Option<&[Type]> {
        let mut lists = self.0.get(&TypeProfile::key(call))?.iter().flatten().filter(|types| may_be(rt, types, known));
        lists.next().filter(|_| lists.next().is_none()).map(Vec::as_slice)
    }

    /// Removes and returns the lists that say more about a call than is known.
    pub(super) fn take_lists(&mut self, rt: &Runtime, call: &Statement, known: &[Lattice]) -> Vec<Vec<Type>> {
        let lists = self
            .0
            .get_mut(&TypeProfile::key(call))
            .and_then(Option::as_mut)
            .filter(|_| known.iter().any(|arg| arg.leaf(rt).is_none()));
        lists.map(|lists| lists.extract_if(.., |types| may_be(rt, types, known)).collect()).unwrap_or_default()
    }
}
