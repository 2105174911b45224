//! Stands in for the JIT in a build without the feature `jit`. Nothing asks it for code, since the tier is then `Interp`.

use std::cell::Cell;

use fourtrack_runtime::{Outcome, Value};

use crate::Vm;
use crate::infer::Version;
use crate::optimize::Optimized;

const ABSENT: &str = "this build of Fourtrack has no JIT";

#[derive(Default)]
pub(crate) struct Jit {}

#[derive(Clone, Copy)]
pub(crate) enum EntryPoint {}

pub(crate) struct MachineCode {
    pub bytes: usize,
}

impl EntryPoint {
    pub fn call(self, _: &Vm, _: &[Cell<Value>]) -> Outcome<Value> {
        match self {}
    }
}

pub(crate) fn entry_of(_: &Vm, _: &Version) -> Option<EntryPoint> {
    None
}

pub(crate) fn generate_machine_code(_: &Vm, _: &Version, _: &Optimized) -> Result<MachineCode, String> {
    Err(ABSENT.to_owned())
}

pub(crate) fn generate_in_background(_: &Vm, _: &Version, _: &Optimized) -> Result<(), String> {
    Err(ABSENT.to_owned())
}

pub(crate) fn is_in_background(_: &Vm, _: &Version) -> bool {
    false
}

pub(crate) fn take_from_background(_: &Vm, _: &Version) -> Option<Result<MachineCode, String>> {
    None
}

pub(crate) fn machine_code_listing(_: &Vm, _: &Version, _: &Optimized) -> Result<String, String> {
    Err(ABSENT.to_owned())
}
