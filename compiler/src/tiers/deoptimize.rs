//! Deoptimization: runs the rest of a function after a side exit, as a continuation of the code as written.
//! That starts in the interpreter like any other specialization.

use fourtrack_runtime::{Inlining, Outcome, Value};

use super::osr::rest_from;
use crate::Vm;
use crate::arguments::types_of;
use crate::calls::call_target;
use crate::code::{Assumptions, SideExit, Specialization, SpecializationId, Target, TypeProfile};

/// Gives what the function returns. `values` are those that are live at the exit.
pub(crate) fn deoptimize(vm: &Vm, exit: &SideExit, values: &[Value]) -> Outcome<Value> {
    call_target(vm, Target::Script(continuation_after(vm, exit, values)?), values)
}

pub(crate) fn continuation_after(vm: &Vm, exit: &SideExit, values: &[Value]) -> Outcome<SpecializationId> {
    let types = types_of(values);
    let known = exit.continuations.borrow().iter().copied().find(|&id| *vm.specializations.get(id).types == *types);
    if let Some(id) = known {
        return Ok(id);
    }
    let ir = rest_from(vm, &exit.whole, exit.start, &exit.live, &types)?;
    // It relies on nothing more than the code that has left for it.
    let rest = Specialization::new(vm, None, &types, ir, Inlining::Never, Assumptions::new(vm.world()));
    let id = vm.specializations.add(
        &vm.code_memory,
        Specialization {
            inherited_profile: Some(TypeProfile::clone(&exit.profile)),
            context: vm.specializations.get(exit.of).context,
            side_exits_taken: vm.specializations.get(exit.of).side_exits_taken + 1,
            ..rest
        },
    );
    exit.continuations.borrow_mut().push(id);
    Ok(id)
}
