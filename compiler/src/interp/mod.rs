//! The interpreter, which runs code without waiting for inference.
//!
//! [`bytecode`] turns the IR into register instructions. Each call among them finds its method through [`sites`],
//! and where that comes down to a common primitive, [`quicken`] replaces it by an instruction that does the work.
//!
//! A script call is a Rust call of [`Vm::interpret`], so that function keeps its own frame small
//! and leaves rare work to others.

mod bytecode;
mod instruction;
mod quicken;
mod sites;

use std::hint::cold_path;

use fourtrack_runtime::primitives::IntOp;
use fourtrack_runtime::{Outcome, Thrown, Type, Value};

pub(crate) use bytecode::Code;
use instruction::{Binary, Instruction, Register, Test, Unary};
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
        let (instructions, frame) = (&code.instructions[..], Frame(registers));
        let mut at = 0;
        loop {
            // Goes on at the position that a quick instruction gives. If it gives none, the call is made in full.
            macro_rules! go {
                ($next:expr) => {
                    match $next {
                        Some(next) => {
                            at = next;
                            continue;
                        }
                        None => self.call_in_full(code, at, registers),
                    }
                };
            }
            macro_rules! step {
                ($done:expr) => {
                    go!($done.map(|()| at + 1))
                };
            }
            let outcome = match instructions[at].get() {
                Instruction::Move { to, from } => step!(frame.give(to, Some(frame.get(from)))),
                Instruction::Constant { to, value } => step!(frame.give(to, Some(value))),
                Instruction::Global { to, binding } => match self.binding(binding).value.get() {
                    value if value.is_unset() => self.global(binding).map(|value| frame.set(to, value)),
                    value => step!(frame.give(to, Some(value))),
                },
                Instruction::SetGlobal { binding, from } => self.set_global(binding, frame.get(from)),
                Instruction::Defined { to, from, name } => match frame.get(from) {
                    value if value.is_unset() => Err(self.undefined_local(name)),
                    value => step!(frame.give(to, Some(value))),
                },
                Instruction::LatestWorld => {
                    self.advance_to_latest_world();
                    Ok(())
                }
                Instruction::Jump { target } => go!(Some(target as usize)),
                Instruction::Loop { target, header } => match self.check_stack() {
                    Ok(()) => {
                        if specialization.warmth.count_iteration(self) {
                            if let Some(outcome) = self.finish_in_machine_code(specialization, header, registers) {
                                return outcome;
                            }
                            self.keep_current(code);
                        }
                        go!(Some(target as usize))
                    }
                    thrown => thrown,
                },
                Instruction::Unless { condition, target } => match frame.get(condition).as_bool() {
                    Some(holds) => go!(Some(branch(holds, at + 1, target as usize))),
                    None => Err(self.not_a_condition(frame.get(condition))),
                },
                Instruction::Return { value } => return Ok(frame.get(value)),
                Instruction::Unreachable => return Err(self.reached_unreachable()),
                Instruction::Spread { site } => self.spread_at(code, site, registers),
                Instruction::Call { site } => self.call_at(code, site, registers),
                Instruction::Case { site, case } => self.call_case(code, site, case, registers),
                Instruction::Script { to, site, callee } => {
                    match self.call_script(&code.sites[site as usize], self.specialization(callee), registers) {
                        Some(outcome) => outcome.map(|value| frame.set(to, value)),
                        None => self.call_at(code, site, registers),
                    }
                }
                Instruction::Add(it) => step!(frame.on_ints(it, |x, y| Some(x.wrapping_add(y)))),
                Instruction::Subtract(it) => step!(frame.on_ints(it, |x, y| Some(x.wrapping_sub(y)))),
                Instruction::Multiply(it) => step!(frame.on_ints(it, |x, y| Some(x.wrapping_mul(y)))),
                Instruction::Int(op, it) => step!(frame.on_ints(it, |x, y| word_operation(op, x, y))),
                Instruction::UInt(op, it) => {
                    let word = frame.words(it, Type::UINT64).and_then(|(x, y)| word_operation(op, x, y));
                    step!(frame.give(it.to, word.map(|word| Value::uint(word as u64))))
                }
                Instruction::AddFloat(it) => step!(frame.on_floats(it, |x, y| x + y)),
                Instruction::SubtractFloat(it) => step!(frame.on_floats(it, |x, y| x - y)),
                Instruction::MultiplyFloat(it) => step!(frame.on_floats(it, |x, y| x * y)),
                Instruction::DivideFloat(it) => step!(frame.on_floats(it, |x, y| x / y)),
                Instruction::SquareRoot(Unary { to, from }) => {
                    step!(frame.on_floats(Binary { to, left: from, right: from }, |x, _| x.sqrt()))
                }
                Instruction::IntToFloat(Unary { to, from }) => {
                    step!(frame.give(to, frame.int(from).map(|x| Value::float(x as f64))))
                }
                Instruction::Not(Unary { to, from }) => {
                    step!(frame.give(to, frame.get(from).as_bool().map(|x| Value::bool(!x))))
                }
                Instruction::Less(ty, it) => go!(frame.words(it.operands, ty).map(|(x, y)| frame.decide(it, x < y))),
                Instruction::LessOrEqual(ty, it) => {
                    go!(frame.words(it.operands, ty).map(|(x, y)| frame.decide(it, x <= y)))
                }
                Instruction::Equal(ty, it) => go!(frame.words(it.operands, ty).map(|(x, y)| frame.decide(it, x == y))),
                Instruction::Unequal(ty, it) => {
                    go!(frame.words(it.operands, ty).map(|(x, y)| frame.decide(it, x != y)))
                }
                Instruction::LessFloat(it) => go!(frame.floats(it.operands).map(|(x, y)| frame.decide(it, x < y))),
                Instruction::LessOrEqualFloat(it) => {
                    go!(frame.floats(it.operands).map(|(x, y)| frame.decide(it, x <= y)))
                }
                Instruction::Identical(expected, it) => {
                    let identical = self.identical(frame.get(it.operands.left), frame.get(it.operands.right));
                    go!(Some(frame.decide(it, identical == expected)))
                }
                Instruction::HasType(expected, ty, it) => {
                    go!(Some(frame.decide(it, (frame.get(it.operands.left).ty() == ty) == expected)))
                }
                Instruction::Field(access, Unary { to, from }) => step!(frame.give(to, access.read(frame.get(from)))),
                Instruction::SetField { access, owner, value } => {
                    step!(access.write(self, frame.get(owner), frame.get(value)))
                }
                Instruction::Length(access, Unary { to, from }) => {
                    step!(frame.give(to, access.length(frame.get(from)).map(Value::int)))
                }
                Instruction::Element(access, Binary { to, left, right }) => {
                    step!(frame.give(to, frame.int(right).and_then(|index| access.read(frame.get(left), index))))
                }
                Instruction::MatrixElement { access, to, array, row, column } => {
                    let (array, indices) = (frame.get(array), frame.int(row).zip(frame.int(column)));
                    let index = indices.and_then(|(row, column)| access.linear_index(array, row, column));
                    step!(frame.give(to, index.and_then(|index| access.read(array, index))))
                }
                Instruction::SetElement { access, array, value, index } => {
                    step!(frame.int(index).and_then(|index| access.write(
                        self,
                        frame.get(array),
                        index,
                        frame.get(value)
                    )))
                }
                Instruction::SetMatrixElement { access, array, value, row, column } => {
                    let (array, indices) = (frame.get(array), frame.int(row).zip(frame.int(column)));
                    let index = indices.and_then(|(row, column)| access.elements().linear_index(array, row, column));
                    step!(index.and_then(|index| access.write(self, array, index, frame.get(value))))
                }
            };
            self.keep_current(code);
            at = match outcome {
                Ok(()) => at + 1,
                Err(thrown) => self.unwind(specialization, code, at).ok_or(thrown)?,
            };
        }
    }

    #[cold]
    fn assemble<'a>(&self, specialization: &'a Specialization) -> &'a Code {
        specialization.code.get_or_init(|| self.stats.time(Stage::Specialize, || Code::new(&specialization.ir)))
    }

    #[cold]
    #[inline(never)]
    fn call_in_full(&self, code: &Code, at: usize, registers: &Registers) -> Outcome<()> {
        self.call_at(code, code.origins[at].site, registers)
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

/// The registers of the running call. An operation gives `None` if its operands are of other types.
#[derive(Clone, Copy)]
struct Frame<'a>(&'a Registers);

impl Frame<'_> {
    #[inline(always)]
    fn get(self, register: Register) -> Value {
        self.0[register as usize].get()
    }

    #[inline(always)]
    fn set(self, register: Register, value: Value) {
        self.0[register as usize].set(value);
    }

    #[inline(always)]
    fn give(self, to: Register, result: Option<Value>) -> Option<()> {
        result.map(|value| self.set(to, value))
    }

    #[inline(always)]
    fn int(self, register: Register) -> Option<i64> {
        self.get(register).as_int()
    }

    #[inline(always)]
    fn words(self, operands: Binary, ty: Type) -> Option<(i64, i64)> {
        let (left, right) = (self.get(operands.left), self.get(operands.right));
        (left.ty() == ty && right.ty() == ty).then_some((left.bits() as i64, right.bits() as i64))
    }

    #[inline(always)]
    fn floats(self, operands: Binary) -> Option<(f64, f64)> {
        self.words(operands, Type::FLOAT64).map(|(x, y)| (f64::from_bits(x as u64), f64::from_bits(y as u64)))
    }

    #[inline(always)]
    fn on_ints(self, operands: Binary, operation: impl FnOnce(i64, i64) -> Option<i64>) -> Option<()> {
        self.give(operands.to, self.words(operands, Type::INT64).and_then(|(x, y)| operation(x, y)).map(Value::int))
    }

    #[inline(always)]
    fn on_floats(self, operands: Binary, operation: impl FnOnce(f64, f64) -> f64) -> Option<()> {
        self.give(operands.to, self.floats(operands).map(|(x, y)| Value::float(operation(x, y))))
    }

    /// Gives the position to go on at.
    #[inline(always)]
    fn decide(self, test: Test, holds: bool) -> usize {
        self.set(test.operands.to, Value::bool(holds));
        branch(holds, test.then as usize, test.otherwise as usize)
    }
}

/// The hint keeps this a real branch. The processor can guess past that, but must wait for a conditional move.
#[inline(always)]
fn branch(holds: bool, then: usize, otherwise: usize) -> usize {
    if holds {
        return then;
    }
    cold_path();
    otherwise
}

/// What throws, and a shift by the width or more, is left to the primitive.
#[inline(always)]
fn word_operation(op: IntOp, left: i64, right: i64) -> Option<i64> {
    match op {
        IntOp::Add => Some(left.wrapping_add(right)),
        IntOp::Sub => Some(left.wrapping_sub(right)),
        IntOp::Mul => Some(left.wrapping_mul(right)),
        IntOp::Div => left.checked_div(right),
        IntOp::Rem => left.checked_rem(right),
        IntOp::And => Some(left & right),
        IntOp::Or => Some(left | right),
        IntOp::Xor => Some(left ^ right),
        IntOp::Shl => left.checked_shl(right.try_into().ok()?),
        IntOp::ArithmeticShr => left.checked_shr(right.try_into().ok()?),
        IntOp::LogicalShr => (left as u64).checked_shr(right.try_into().ok()?).map(|word| word as i64),
        _ => None,
    }
}
