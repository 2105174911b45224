//! The interpreter, which runs code without waiting for inference.
//!
//! [`bytecode`] turns the IR into register instructions. Each call among them finds its method through [`inline_caches`],
//! and where that comes down to a common primitive, [`quicken`] replaces it by an instruction that [`quick`] runs.
//!
//! A script call is a Rust call of [`interpret`], so that function keeps its own frame small
//! and leaves rare work to others. WebAssembly has too little stack for that, and calls through [`stackless`].

mod bytecode;
mod inline_caches;
mod instruction;
mod quick;
mod quicken;
mod stackless;

use fourtrack_runtime::platform::IS_WASM;
use fourtrack_runtime::{Outcome, Thrown, Type, Value};

pub(crate) use bytecode::Code;
use inline_caches::{Registers, call_at, call_case, call_script, keep_current, spread_at};
use instruction::{Instruction, Register};

use crate::calls::Tiering;
use crate::code::Specialization;
use crate::{Stage, Vm};
use quick::run_quickly;

/// `registers` is a frame of the specialization's size that starts with the arguments.
pub(crate) fn interpret(vm: &Vm, specialization: &Specialization, registers: &Registers) -> Outcome<Value> {
    if IS_WASM {
        return stackless::interpret(vm, specialization, registers);
    }
    let code = start(vm, specialization, registers)?;
    let get = |register: Register| registers[register as usize].get();
    let mut at = 0;
    loop {
        let instructions = code.instructions.borrow();
        at = run_quickly(vm, &instructions, registers, at);
        // Each arm lets go of the instructions before it does anything that may rewrite them.
        let outcome = match instructions[at] {
            Instruction::Return { value } => return Ok(get(value)),
            Instruction::Script { to, site, callee } => {
                drop(instructions);
                match call_script(vm, &code.sites[site as usize], vm.specializations.get(callee), registers) {
                    Some(outcome) => outcome.map(|value| registers[to as usize].set(value)),
                    None => call_at(vm, code, site, registers),
                }
            }
            Instruction::CachedCase { site, case } => {
                drop(instructions);
                call_case(vm, code, site, case, registers)
            }
            Instruction::Loop { target, header } => {
                drop(instructions);
                let polled = vm.poll();
                if polled.is_ok() {
                    if vm.count_iteration(specialization) {
                        if let Some(outcome) = vm.replace_on_stack(specialization, header, registers) {
                            return outcome;
                        }
                        keep_current(vm, code);
                    }
                    at = target as usize;
                    continue;
                }
                polled
            }
            _ => {
                drop(instructions);
                run_in_full(vm, code, at, registers)
            }
        };
        keep_current(vm, code);
        at = match outcome {
            Ok(()) => at + 1,
            Err(thrown) => unwind(vm, specialization, code, at).ok_or(thrown)?,
        };
    }
}

/// Makes a frame ready for the first instruction.
#[inline(always)]
fn start<'a>(vm: &Vm, specialization: &'a Specialization, registers: &Registers) -> Outcome<&'a Code> {
    vm.poll()?;
    let code = specialization.code.get().unwrap_or_else(|| assemble(vm, specialization));
    keep_current(vm, code);
    for (register, &value) in registers[code.first_constant..].iter().zip(&code.constants) {
        register.set(value);
    }
    Ok(code)
}

/// Runs a rare instruction, or one whose quick way doesn't apply.
#[inline(never)]
fn run_in_full(vm: &Vm, code: &Code, at: usize, registers: &Registers) -> Outcome<()> {
    let instruction = code.instructions.borrow()[at];
    let get = |register: Register| registers[register as usize].get();
    match instruction {
        Instruction::Global { to, binding } => vm.global(binding).map(|value| registers[to as usize].set(value)),
        Instruction::SetGlobal { binding, from } => vm.set_global(binding, get(from)),
        Instruction::Defined { name, .. } => Err(vm.undefined_local(name)),
        Instruction::Unless { condition, .. } => Err(not_a_condition(vm, get(condition))),
        Instruction::Unreachable => Err(reached_unreachable(vm)),
        Instruction::Spread { site } => spread_at(vm, code, site, registers),
        Instruction::LatestWorld => {
            vm.advance_to_latest_world();
            Ok(())
        }
        _ => call_at(vm, code, code.origins[at].site, registers),
    }
}

#[cold]
fn assemble<'a>(vm: &Vm, specialization: &'a Specialization) -> &'a Code {
    specialization.code.get_or_init(|| vm.stats.time(Stage::Specialize, || Code::new(&specialization.ir)))
}

/// Notes this frame in the exception's trace, and finds the handler.
#[cold]
fn unwind(vm: &Vm, specialization: &Specialization, code: &Code, at: usize) -> Option<usize> {
    let origin = code.origins[at];
    vm.unwind_through(specialization.ir.frames(origin.place));
    origin.handler.map(|start| start as usize)
}

#[cold]
pub(crate) fn not_a_condition(vm: &Vm, value: Value) -> Thrown {
    vm.type_error("if", "", Type::BOOL, value)
}

#[cold]
pub(crate) fn reached_unreachable(vm: &Vm) -> Thrown {
    vm.throw_message("InvalidIRError", "code that was marked unreachable has run")
}
