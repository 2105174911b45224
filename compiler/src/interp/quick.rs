//! Runs the instructions that need no help: they make no call, allocate nothing and throw nothing.

use std::hint::cold_path;

use fourtrack_runtime::platform::to_offset;
use fourtrack_runtime::primitives::IntOp;
use fourtrack_runtime::{Type, Value};

use super::inline_caches::Registers;
use super::instruction::{Binary, Comparison, Instruction, Register, Unary};
use crate::Vm;

/// Runs from `at` on, and gives the position of the first instruction that it can't.
#[inline(always)]
pub(super) fn run_quickly(vm: &Vm, instructions: &[Instruction], registers: &Registers, mut at: usize) -> usize {
    while let Some(next) = step(vm, &instructions[at], QuickFrame(registers), at + 1) {
        at = next;
    }
    at
}

/// Gives the position to go on at, or `None` if it has done nothing.
#[inline(always)]
fn step(vm: &Vm, instruction: &Instruction, frame: QuickFrame, next: usize) -> Option<usize> {
    match *instruction {
        Instruction::Move { to, from } => frame.set(to, frame.get(from)),
        Instruction::Constant { to, value } => frame.set(to, value),
        Instruction::Global { to, binding } => frame.set(to, if_set(vm.binding(binding).value.get())?),
        Instruction::Defined { to, from, .. } => frame.set(to, if_set(frame.get(from))?),
        Instruction::Jump { target } => return Some(target as usize),
        Instruction::Unless { condition, target } => {
            return Some(branch(frame.get(condition).as_bool()?, next, target as usize));
        }
        Instruction::Add(it) => frame.on_ints(it, |x, y| Some(x.wrapping_add(y)))?,
        Instruction::Subtract(it) => frame.on_ints(it, |x, y| Some(x.wrapping_sub(y)))?,
        Instruction::Multiply(it) => frame.on_ints(it, |x, y| Some(x.wrapping_mul(y)))?,
        Instruction::Int(op, it) => frame.on_ints(it, |x, y| word_operation(op, x, y))?,
        Instruction::UInt(op, it) => {
            let (x, y) = frame.words(it, Type::UINT64)?;
            frame.set(it.to, Value::uint(word_operation(op, x, y)? as u64));
        }
        Instruction::ShiftUInt(op, Binary { to, left, right }) => {
            let shifted = word_operation(op, frame.word(left, Type::UINT64)?, frame.int(right)?)?;
            frame.set(to, Value::uint(shifted as u64));
        }
        Instruction::Logic(op, it) => {
            let (x, y) = frame.words(it, Type::BOOL)?;
            frame.set(it.to, Value::bool(if op == IntOp::And { x & y } else { x | y } != 0));
        }
        Instruction::Widen(ty, is_signed, Unary { to, from }) => {
            let word = frame.word(from, ty)?;
            frame.set(to, if is_signed { Value::int(word) } else { Value::uint(word as u64) });
        }
        Instruction::AddFloat(it) => frame.on_floats(it, |x, y| x + y)?,
        Instruction::SubtractFloat(it) => frame.on_floats(it, |x, y| x - y)?,
        Instruction::MultiplyFloat(it) => frame.on_floats(it, |x, y| x * y)?,
        Instruction::DivideFloat(it) => frame.on_floats(it, |x, y| x / y)?,
        Instruction::NegateFloat(Unary { to, from }) => frame.set(to, Value::float(-frame.float(from)?)),
        Instruction::SquareRoot(Unary { to, from }) => frame.set(to, Value::float(frame.float(from)?.sqrt())),
        Instruction::IntToFloat(Unary { to, from }) => frame.set(to, Value::float(frame.int(from)? as f64)),
        Instruction::Not(Unary { to, from }) => frame.set(to, Value::bool(!frame.get(from).as_bool()?)),
        Instruction::Less(ty, it) => return frame.words(it.operands, ty).map(|(x, y)| frame.decide(it, x < y)),
        Instruction::LessOrEqual(ty, it) => {
            return frame.words(it.operands, ty).map(|(x, y)| frame.decide(it, x <= y));
        }
        Instruction::Equal(ty, it) => return frame.words(it.operands, ty).map(|(x, y)| frame.decide(it, x == y)),
        Instruction::Unequal(ty, it) => return frame.words(it.operands, ty).map(|(x, y)| frame.decide(it, x != y)),
        Instruction::EqualFloat(it) => return frame.floats(it.operands).map(|(x, y)| frame.decide(it, x == y)),
        Instruction::LessFloat(it) => return frame.floats(it.operands).map(|(x, y)| frame.decide(it, x < y)),
        Instruction::LessOrEqualFloat(it) => {
            return frame.floats(it.operands).map(|(x, y)| frame.decide(it, x <= y));
        }
        Instruction::Identical(expected, it) => {
            let left = frame.get(it.operands.left);
            let right = frame.get(it.operands.right);
            let is_plain = left == right || left.ty() != right.ty() || matches!(left.ty(), Type::INT64 | Type::SYMBOL);
            return is_plain.then(|| frame.decide(it, (left == right) == expected));
        }
        Instruction::HasType(expected, ty, it) => {
            return Some(frame.decide(it, (frame.get(it.operands.left).ty() == ty) == expected));
        }
        Instruction::Select { to, condition, then, otherwise } => {
            frame.set(to, frame.get(if frame.get(condition).as_bool()? { then } else { otherwise }));
        }
        Instruction::StringByte(Binary { to, left, right }) => {
            let index = to_offset(frame.int(right)?);
            frame.set(to, Value::byte(vm.string_byte(frame.get(left), index)?));
        }
        Instruction::Field(access, Unary { to, from }) => frame.set(to, access.read(frame.get(from))?),
        Instruction::SetField { access, owner, value } => access.write(vm, frame.get(owner), frame.get(value))?,
        Instruction::Length(access, Unary { to, from }) => frame.set(to, Value::int(access.length(frame.get(from))?)),
        Instruction::Element(access, Binary { to, left, right }) => {
            frame.set(to, access.read(frame.get(left), frame.int(right)?)?)
        }
        Instruction::MatrixElement { access, to, array, row, column } => {
            let index = access.linear_index(frame.get(array), frame.int(row)?, frame.int(column)?)?;
            frame.set(to, access.read(frame.get(array), index)?);
        }
        Instruction::SetElement { access, array, value, index } => {
            access.write(vm, frame.get(array), frame.int(index)?, frame.get(value))?;
        }
        Instruction::SetMatrixElement { access, array, value, row, column } => {
            let index = access.elements().linear_index(frame.get(array), frame.int(row)?, frame.int(column)?)?;
            access.write(vm, frame.get(array), index, frame.get(value))?;
        }
        Instruction::SetGlobal { .. }
        | Instruction::LatestWorld
        | Instruction::Loop { .. }
        | Instruction::Return { .. }
        | Instruction::Unreachable
        | Instruction::Spread { .. }
        | Instruction::Call
        | Instruction::CachedCase { .. }
        | Instruction::Script { .. } => return None,
    }
    Some(next)
}

#[inline(always)]
fn if_set(value: Value) -> Option<Value> {
    (!value.is_unset()).then_some(value)
}

/// The registers of the running call. An operation gives `None` if its operands are of other types.
#[derive(Clone, Copy)]
struct QuickFrame<'a>(&'a Registers);

impl QuickFrame<'_> {
    #[inline(always)]
    fn get(self, register: Register) -> Value {
        self.0[register as usize].get()
    }

    #[inline(always)]
    fn set(self, register: Register, value: Value) {
        self.0[register as usize].set(value);
    }

    #[inline(always)]
    fn word(self, register: Register, ty: Type) -> Option<i64> {
        Some(self.get(register)).filter(|value| value.ty() == ty).map(|value| value.bits() as i64)
    }

    #[inline(always)]
    fn float(self, register: Register) -> Option<f64> {
        self.word(register, Type::FLOAT64).map(|word| f64::from_bits(word as u64))
    }

    #[inline(always)]
    fn int(self, register: Register) -> Option<i64> {
        self.get(register).as_int()
    }

    #[inline(always)]
    fn words(self, operands: Binary, ty: Type) -> Option<(i64, i64)> {
        Some((self.word(operands.left, ty)?, self.word(operands.right, ty)?))
    }

    #[inline(always)]
    fn floats(self, operands: Binary) -> Option<(f64, f64)> {
        Some((self.float(operands.left)?, self.float(operands.right)?))
    }

    #[inline(always)]
    fn on_ints(self, operands: Binary, operation: impl FnOnce(i64, i64) -> Option<i64>) -> Option<()> {
        let (x, y) = self.words(operands, Type::INT64)?;
        operation(x, y).map(|result| self.set(operands.to, Value::int(result)))
    }

    #[inline(always)]
    fn on_floats(self, operands: Binary, operation: impl FnOnce(f64, f64) -> f64) -> Option<()> {
        self.floats(operands).map(|(x, y)| self.set(operands.to, Value::float(operation(x, y))))
    }

    /// Gives the position to go on at.
    #[inline(always)]
    fn decide(self, test: Comparison, holds: bool) -> usize {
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
