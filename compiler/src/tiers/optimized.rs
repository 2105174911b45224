//! What becomes of hot code when no machine code may be made: the interpreter runs its optimized IR.

use std::cell::Cell;

use fourtrack_runtime::ir::Op;
use fourtrack_runtime::{Inlining, Outcome, Value, World};

use super::Warmth;
use crate::Vm;
use crate::infer::VersionId;
use crate::specialize::{Assumptions, Specialization, SpecializationId};

/// A specialization that holds a version's optimized IR, and the last world in which that was found to hold.
#[derive(Clone, Copy)]
pub(super) struct Substitute {
    world: World,
    id: SpecializationId,
    version: VersionId,
}

impl Warmth {
    #[inline]
    pub fn substitute_in(&self, world: World) -> Option<SpecializationId> {
        self.substitute.get().filter(|substitute| substitute.world == world).map(|substitute| substitute.id)
    }
}

impl Vm {
    /// Gives the specialization a substitute for the running world.
    pub(super) fn optimize_for_interpreter(&self, id: SpecializationId) -> Outcome<()> {
        let (original, world) = (self.specialization(id), self.world());
        let warmth = &original.warmth;
        if let Some(earlier) = warmth.substitute.take() {
            if self.version_holds(self.version(earlier.version), world)? {
                warmth.substitute.set(Some(Substitute { world, ..earlier }));
            } else {
                // Code that is redefined again and again isn't worth optimizing each time.
                warmth.calls.count.set(0);
            }
            return Ok(());
        }
        let (version, optimized) = self.optimize_specialization(id, world)?;
        let mut ir = optimized.ir.clone();
        for statement in ir.vars.values_mut().filter(|statement| matches!(statement.op, Op::Narrow(_))) {
            statement.op = Op::Copy;
        }
        let mut substitute =
            Specialization::new(self, original.method, &original.types, ir, Inlining::Never, Assumptions::new(world));
        substitute.context = original.context;
        substitute.warmth.calls.due.set(u64::MAX);
        substitute.warmth.turns.due.set(u64::MAX);
        warmth.substitute.set(Some(Substitute { world, id: self.add_specialization(substitute), version: version.id }));
        Ok(())
    }

    /// `args` may go on past the arguments.
    #[inline(never)]
    pub(super) fn run_substitute(&self, id: SpecializationId, args: &[Cell<Value>]) -> Outcome<Value> {
        let substitute = self.specialization(id);
        let frame = self.new_frame(substitute.frame_size)?;
        frame.iter().zip(&args[..substitute.types.len()]).for_each(|(register, arg)| register.set(arg.get()));
        self.interpret(substitute, &frame)
    }
}
