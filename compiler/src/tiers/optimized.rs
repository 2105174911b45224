//! What becomes of hot code when no machine code may be made: the interpreter runs its optimized IR.

use std::cell::Cell;

use fourtrack_runtime::ir::Op;
use fourtrack_runtime::{Epoch, Inlining, Outcome, Value};

use super::Hotness;
use crate::Vm;
use crate::code::{Assumptions, Fact, Specialization, SpecializationId, note, unrecorded};
use crate::infer::{VersionId, version_holds};
use crate::interp::interpret;
use crate::optimize::optimize_specialization;

/// A specialization that holds a version's optimized IR, and the last epoch in which that was found to hold.
#[derive(Clone, Copy)]
pub(super) struct Substitute {
    epoch: Epoch,
    id: SpecializationId,
    version: VersionId,
}

impl Hotness {
    #[inline]
    pub fn substitute_in(&self, epoch: Epoch) -> Option<SpecializationId> {
        self.substitute.get().filter(|substitute| substitute.epoch == epoch).map(|substitute| substitute.id)
    }
}

/// Gives the specialization a substitute for the running world.
pub(super) fn optimize_for_interpreter(vm: &Vm, id: SpecializationId) -> Outcome<()> {
    let original = vm.specializations.get(id);
    let world = vm.world();
    let hotness = &original.hotness;
    if let Some(earlier) = hotness.substitute.take() {
        if version_holds(vm, vm.versions.get(earlier.version), world)? {
            note(vm, world, || Fact::Version(earlier.version.as_u32()));
            hotness.substitute.set(Some(Substitute { epoch: vm.epoch(), ..earlier }));
        } else {
            // Code that is redefined again and again isn't worth optimizing each time.
            hotness.calls.count.set(0);
        }
        return Ok(());
    }
    let (version, optimized) = unrecorded(vm, || optimize_specialization(vm, id, world))?;
    note(vm, world, || Fact::Version(version.id.as_u32()));
    let mut ir = optimized.ir.clone();
    for statement in ir.vars.values_mut().filter(|statement| matches!(statement.op, Op::Narrow(_))) {
        statement.op = Op::Copy;
    }
    let mut substitute =
        Specialization::new(vm, original.method, &original.types, ir, Inlining::Never, Assumptions::new(world));
    substitute.context = original.context;
    substitute.hotness.calls.due.set(u64::MAX);
    substitute.hotness.iterations.due.set(u64::MAX);
    hotness.substitute.set(Some(Substitute {
        epoch: vm.epoch(),
        id: vm.specializations.add(&vm.code_memory, substitute),
        version: version.id,
    }));
    Ok(())
}

/// `args` may go on past the arguments.
#[inline(never)]
pub(super) fn run_substitute(vm: &Vm, id: SpecializationId, args: &[Cell<Value>]) -> Outcome<Value> {
    let substitute = vm.specializations.get(id);
    let frame = vm.new_frame(substitute.frame_size)?;
    for (register, arg) in frame.iter().zip(&args[..substitute.types.len()]) {
        register.set(arg.get());
    }
    interpret(vm, substitute, &frame)
}
