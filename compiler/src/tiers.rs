//! Picks the tier that runs a specialization.

use std::cell::Cell;

use fourtrack_runtime::ir::Block;
use fourtrack_runtime::{Outcome, Value};

use crate::Vm;
use crate::specialize::Specialization;

#[derive(Clone, Copy, PartialEq, Eq, Default, Debug)]
pub enum Tier {
    /// Code starts in the interpreter, and is compiled when it gets hot.
    #[default]
    Auto,
    /// Never makes machine code.
    Interp,
    /// Compiles each method at its first call.
    Jit,
    /// Compiles only what a script asks for.
    Manual,
}

#[derive(Default)]
pub(crate) struct Warmth {}

impl Warmth {
    pub fn count_iteration(&self, _: &Vm) -> bool {
        false
    }
}

impl Vm {
    pub(crate) fn run(&self, specialization: &Specialization, frame: &[Cell<Value>]) -> Outcome<Value> {
        self.interpret(specialization, frame)
    }

    pub(crate) fn finish_in_machine_code(
        &self,
        _: &Specialization,
        _: Block,
        _: &[Cell<Value>],
    ) -> Option<Outcome<Value>> {
        None
    }
}
