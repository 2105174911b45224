//! The interpreter, which runs code without waiting for inference.
//!
//! [`bytecode`] turns the IR into register instructions. Each call among them finds its method through [`sites`],
//! and where that comes down to a common primitive, [`quicken`] replaces it by an instruction that [`quick`] runs.
//!
//! A script call is a Rust call of [`Vm::interpret`], so that function keeps its own frame small
//! and leaves rare work to others.

mod bytecode;
mod instruction;
mod quick;
mod quicken;
mod sites;

use fourtrack_runtime::{Outcome, Thrown, Type, Value};

pub(crate) use bytecode::Code;
use instruction::{Instruction, Register};
use sites::Registers;

use crate::specialize::Specialization;
use crate::{Stage, Vm};

impl Vm {
    /// `registers` is a frame of the specialization's size that starts with the arguments.
    pub(crate) fn interpret(&self, specialization: &Specialization, registers: &Registers) -> Outcome<Value> {
        self.check_stack()?;
        let code = specialization.code.get().unwrap_or_else(|| self.assemble(specialization));
        self.keep_current(code);
        registers[code.first_constant..].iter().zip(&code.constants).for_each(|(register, &value)| register.set(value));
        let (get, mut at) = (|register: Register| registers[register as usize].get(), 0);
        loop {
            let instructions = code.instructions.borrow();
            at = self.run_quickly(&instructions, registers, at);
            // Each arm lets go of the instructions before it does anything that may rewrite them.
            let outcome = match instructions[at] {
                Instruction::Return { value } => return Ok(get(value)),
                Instruction::Script { to, site, callee } => {
                    drop(instructions);
                    match self.call_script(&code.sites[site as usize], self.specialization(callee), registers) {
                        Some(outcome) => outcome.map(|value| registers[to as usize].set(value)),
                        None => self.call_at(code, site, registers),
                    }
                }
                Instruction::Case { site, case } => {
                    drop(instructions);
                    self.call_case(code, site, case, registers)
                }
                Instruction::Loop { target, header } => {
                    drop(instructions);
                    let polled = self.check_stack();
                    if polled.is_ok() {
                        if specialization.warmth.count_iteration(self) {
                            if let Some(outcome) = self.finish_in_machine_code(specialization, header, registers) {
                                return outcome;
                            }
                            self.keep_current(code);
                        }
                        at = target as usize;
                        continue;
                    }
                    polled
                }
                _ => {
                    drop(instructions);
                    self.run_in_full(code, at, registers)
                }
            };
            self.keep_current(code);
            at = match outcome {
                Ok(()) => at + 1,
                Err(thrown) => self.unwind(specialization, code, at).ok_or(thrown)?,
            };
        }
    }

    /// Runs a rare instruction, or one whose quick way doesn't apply.
    #[inline(never)]
    fn run_in_full(&self, code: &Code, at: usize, registers: &Registers) -> Outcome<()> {
        let (instruction, get) =
            (code.instructions.borrow()[at], |register: Register| registers[register as usize].get());
        match instruction {
            Instruction::Global { to, binding } => self.global(binding).map(|value| registers[to as usize].set(value)),
            Instruction::SetGlobal { binding, from } => self.set_global(binding, get(from)),
            Instruction::Defined { name, .. } => Err(self.undefined_local(name)),
            Instruction::Unless { condition, .. } => Err(self.not_a_condition(get(condition))),
            Instruction::Unreachable => Err(self.reached_unreachable()),
            Instruction::Spread { site } => self.spread_at(code, site, registers),
            Instruction::LatestWorld => {
                self.advance_to_latest_world();
                Ok(())
            }
            _ => self.call_at(code, code.origins[at].site, registers),
        }
    }

    #[cold]
    fn assemble<'a>(&self, specialization: &'a Specialization) -> &'a Code {
        specialization.code.get_or_init(|| self.stats.time(Stage::Specialize, || Code::new(&specialization.ir)))
    }

    /// Notes this frame in the exception's trace, and finds the handler.
    #[cold]
    fn unwind(&self, specialization: &Specialization, code: &Code, at: usize) -> Option<usize> {
        let origin = code.origins[at];
        self.unwind_through(specialization.ir.frames(origin.place));
        origin.handler.map(|start| start as usize)
    }

    #[cold]
    pub(crate) fn not_a_condition(&self, value: Value) -> Thrown {
        self.type_error("if", "", Type::BOOL, value)
    }

    #[cold]
    pub(crate) fn reached_unreachable(&self) -> Thrown {
        self.throw_message("InvalidIRError", "code that was marked unreachable has run")
    }
}
