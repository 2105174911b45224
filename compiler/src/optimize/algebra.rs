//! Algebraic identities on integers. Generic code for sizes and indices leaves many of them once it is inlined.
//! Cranelift knows them too, but only here do they remove branches, shrink what is inlined, and show a loop's bounds.

use fourtrack_runtime::ir::{Ir, Operand};
use fourtrack_runtime::primitives::{ArrayOp, IntOp};
use fourtrack_runtime::{IntegerFormat, Intrinsic, Type, Value};

use crate::code::{definition, intrinsic_of};

/// What an operation on two integers of type `ty` comes to, if that is a constant or a value that exists.
pub(super) fn simplify(ir: &Ir, op: IntOp, ty: Type, left: Operand, right: Operand) -> Option<Operand> {
    let format = IntegerFormat::of(ty).filter(|format| format.bits <= 64)?;
    let is = |operand: Operand, bits: u64| operand.constant().is_some_and(|value| value.bits() == bits);
    let cannot_be_negative = |operand| !format.signed || is_size(ir, operand);
    let without = |neutral| if is(right, neutral) { Some(left) } else { is(left, neutral).then_some(right) };
    let zero = || [left, right].into_iter().find(|&operand| is(operand, 0));
    let undoing = |inner| arguments(ir, left, inner).filter(|&[_, undone]| undone == right).map(|[start, _]| start);
    match op {
        IntOp::Add => without(0).or_else(|| undoing(IntOp::Sub)),
        IntOp::Sub if is(right, 0) => Some(left),
        IntOp::Sub => undoing(IntOp::Add),
        IntOp::Mul => without(1).or_else(zero),
        IntOp::And if ty == Type::BOOL => without(1).or_else(zero),
        IntOp::Or | IntOp::Xor => without(0),
        IntOp::Lt if is(right, 0) && cannot_be_negative(left) => Some(Operand::Const(Value::bool(false))),
        IntOp::Le if is(left, 0) && cannot_be_negative(right) => Some(Operand::Const(Value::bool(true))),
        _ => None,
    }
}

/// `ifelse(1 <= n, n, 0)`, which is the end of the range `1:n`, is `n` if that is a size.
pub(super) fn simplify_choice(ir: &Ir, condition: Operand, then: Operand, otherwise: Operand) -> Option<Operand> {
    let int = |number| Operand::Const(Value::int(number));
    let is_range_end = otherwise == int(0) && arguments(ir, condition, IntOp::Le) == Some([int(1), then]);
    (is_range_end && is_size(ir, then)).then_some(then)
}

fn is_size(ir: &Ir, operand: Operand) -> bool {
    definition(ir, operand)
        .is_some_and(|it| matches!(intrinsic_of(it), Intrinsic::Array(ArrayOp::Length | ArrayOp::Size)))
}

/// The two arguments of the operation that gives `operand`, if that is `op`.
fn arguments(ir: &Ir, operand: Operand, op: IntOp) -> Option<[Operand; 2]> {
    definition(ir, operand).filter(|it| intrinsic_of(it) == Intrinsic::Int(op))?.args[..].try_into().ok()
}
