//! Runs single passes of the optimizer on a given IR. This is for the tests of passes.

use fourtrack_runtime::ir::{Ir, verify};
use fourtrack_runtime::{Inlining, Outcome, Primitive, Type, Value};

use crate::Vm;
use crate::calls::call_target;
use crate::code::{Assumptions, Specialization, Target};
use crate::optimize::run_named_passes;

/// The statements with which overlays ask the optimizer for something. No script can name them.
pub static HINTS: &[&Primitive] = crate::remarks::HINTS;

/// Runs the named passes once each on an IR whose parameters have these types.
/// With `sample`, the interpreter first runs the IR on those arguments, which gives it a type profile.
pub fn run_passes(vm: &Vm, ir: Ir, types: &[Type], sample: Option<&[Value]>, names: &[&str]) -> Outcome<Ir> {
    verify(&ir).map_err(|fault| vm.error(format!("the IR is not valid: {fault}")))?;
    let specialization = Specialization::new(vm, None, types, ir, Inlining::Never, Assumptions::new(vm.world()));
    let id = vm.specializations.add(&vm.code_memory, specialization);
    if let Some(args) = sample {
        if !args.iter().map(|arg| arg.ty()).eq(types.iter().copied()) {
            return Err(vm.argument_error("the sample's types are not those of the parameters"));
        }
        call_target(vm, Target::Script(id), args)?;
    }
    run_named_passes(vm, id, names)
}
