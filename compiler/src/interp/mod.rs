//! The interpreter, which runs cold code without waiting for inference.
//!
//! A script call is a Rust call of [`Vm::interpret`], so that function keeps its own frame small
//! and leaves rare work to others.

mod bytecode;
mod sites;

use std::cell::Cell;

use fourtrack_runtime::primitives::{FloatOp, IntOp};
use fourtrack_runtime::{Outcome, Thrown, Type, Value};

pub(crate) use bytecode::Code;
use bytecode::{Instruction, Source};

use crate::specialize::Specialization;
use crate::{Stage, Vm};

impl Vm {
    /// `registers` is a frame of the specialization's size that starts with the arguments.
    pub(crate) fn interpret(&self, specialization: &Specialization, registers: &[Cell<Value>]) -> Outcome<Value> {
        self.check_stack()?;
        let code =
            specialization.code.get_or_init(|| self.stats.time(Stage::Specialize, || Code::new(&specialization.ir)));
        let (instructions, constants) = (&code.instructions[..], &code.constants[..]);
        let read = |source: Source| source.read(registers, constants);
        let is_current = |site: u32| code.sites[site as usize].world.get() == self.world();
        let mut next = 0;
        loop {
            let at = next;
            next += 1;
            let (to, outcome) = match instructions[at].get() {
                Instruction::Move { to, from } => (to, Ok(read(from))),
                Instruction::Call { to, site } => (to, self.call_at(code, at, site, registers)),
                Instruction::Spread { to, site } => (to, self.spread_at(code, site, registers)),
                Instruction::Primitive { to, site, primitive } => {
                    (to, self.primitive_at(code, site, primitive, registers))
                }
                Instruction::Identical { to, left, right } => {
                    (to, Ok(Value::bool(self.identical(read(left), read(right)))))
                }
                Instruction::Global { to, binding } => match self.binding(binding).value.get() {
                    value if value.is_unset() => (to, self.global(binding)),
                    value => (to, Ok(value)),
                },
                Instruction::SetGlobal { to, binding, from } => {
                    (to, self.set_global(binding, read(from)).map(|()| read(from)))
                }
                Instruction::Defined { to, from, name } => match read(from) {
                    value if value.is_unset() => (to, Err(self.undefined_local(name))),
                    value => (to, Ok(value)),
                },
                Instruction::LatestWorld { to } => {
                    self.advance_to_latest_world();
                    (to, Ok(Value::NOTHING))
                }
                Instruction::Jump { target } => {
                    next = target as usize;
                    continue;
                }
                Instruction::Loop { target, header } => match self.check_stack() {
                    Ok(()) => {
                        if specialization.warmth.count_iteration(self)
                            && let Some(outcome) = self.finish_in_machine_code(specialization, header, registers)
                        {
                            return outcome;
                        }
                        next = target as usize;
                        continue;
                    }
                    Err(thrown) => (0, Err(thrown)),
                },
                Instruction::Unless { condition, target } => match read(condition).as_bool() {
                    Some(holds) => {
                        next = if holds { next } else { target as usize };
                        continue;
                    }
                    None => (0, Err(self.not_a_condition(read(condition)))),
                },
                Instruction::Return { value } => return Ok(read(value)),
                Instruction::Unreachable => return Err(self.reached_unreachable()),
                Instruction::Int { op, to, left, right, site } => {
                    let operands = read(left).as_int().zip(read(right).as_int()).filter(|_| is_current(site));
                    match operands.and_then(|(left, right)| int_operation(op, left, right)) {
                        Some(value) => (to, Ok(value)),
                        None => (to, self.call_again(code, at, to, site, registers)),
                    }
                }
                Instruction::Float { op, to, left, right, site } => {
                    let (left, right) = (read(left), read(right));
                    let fit = left.ty() == Type::FLOAT64 && right.ty() == Type::FLOAT64 && is_current(site);
                    match float_operation(op, f64::from_bits(left.bits()), f64::from_bits(right.bits())).filter(|_| fit)
                    {
                        Some(value) => (to, Ok(value)),
                        None => (to, self.call_again(code, at, to, site, registers)),
                    }
                }
                Instruction::Field { index, to, of, ty, site } => {
                    let target = Some(read(of)).filter(|target| target.ty() == ty && is_current(site));
                    match target.and_then(|target| self.field(target, usize::from(index))) {
                        Some(value) => (to, Ok(value)),
                        None => (to, self.call_again(code, at, to, site, registers)),
                    }
                }
            };
            match outcome {
                Ok(value) => registers[to as usize].set(value),
                Err(thrown) => next = self.unwind(specialization, code, at).ok_or(thrown)?,
            }
        }
    }

    /// Notes this frame in the exception's trace, and finds the handler.
    #[cold]
    fn unwind(&self, specialization: &Specialization, code: &Code, at: usize) -> Option<usize> {
        let (place, handler) = code.origins[at];
        self.unwind_through(specialization.ir.frames(place));
        handler.map(|start| start as usize)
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

/// The operations that a call on two `Int`s is rewritten into. What throws is left to the primitive.
#[inline(always)]
fn int_operation(op: IntOp, left: i64, right: i64) -> Option<Value> {
    Some(match op {
        IntOp::Add => Value::int(left.wrapping_add(right)),
        IntOp::Sub => Value::int(left.wrapping_sub(right)),
        IntOp::Mul => Value::int(left.wrapping_mul(right)),
        IntOp::Div => Value::int(left.checked_div(right)?),
        IntOp::Rem => Value::int(left.checked_rem(right)?),
        IntOp::And => Value::int(left & right),
        IntOp::Or => Value::int(left | right),
        IntOp::Xor => Value::int(left ^ right),
        IntOp::Eq => Value::bool(left == right),
        IntOp::Ne => Value::bool(left != right),
        IntOp::Lt => Value::bool(left < right),
        IntOp::Le => Value::bool(left <= right),
        _ => return None,
    })
}

#[inline(always)]
fn float_operation(op: FloatOp, left: f64, right: f64) -> Option<Value> {
    Some(match op {
        FloatOp::Add => Value::float(left + right),
        FloatOp::Sub => Value::float(left - right),
        FloatOp::Mul => Value::float(left * right),
        FloatOp::Div => Value::float(left / right),
        FloatOp::Eq => Value::bool(left == right),
        FloatOp::Ne => Value::bool(left != right),
        FloatOp::Lt => Value::bool(left < right),
        FloatOp::Le => Value::bool(left <= right),
        _ => return None,
    })
}
