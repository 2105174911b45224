//! Integer arithmetic for every width. Operands are widened to 128 bits, and the result is wrapped to their type.

use super::CHECKED;
use crate::{IntegerFormat, NoGc, Outcome, Runtime, Type, Value, primitives};

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum IntOp {
    Add,
    Sub,
    Mul,
    MulHigh,
    Neg,
    And,
    Or,
    Xor,
    Not,
    Div,
    Rem,
    Eq,
    Ne,
    Lt,
    Le,
    Shl,
    LogicalShr,
    ArithmeticShr,
    CountOnes,
    LeadingZeros,
    TrailingZeros,
    AddOverflows,
    SubOverflows,
    MulOverflows,
    Wrap,
    ToFloat,
    Bitcast,
}

primitives! {
    pub(super) static INTEGER_PRIMITIVES;
    ADD_INT "add_int" [Integer, Same] -> First, Pure, as Int(IntOp::Add) => |rt, a| binary(rt, a, i128::wrapping_add);
    SUB_INT "sub_int" [Integer, Same] -> First, Pure, as Int(IntOp::Sub) => |rt, a| binary(rt, a, i128::wrapping_sub);
    MUL_INT "mul_int" [Integer, Same] -> First, Pure, as Int(IntOp::Mul) => |rt, a| binary(rt, a, i128::wrapping_mul);
    /// The upper half of the product of two `UInt64`s.
    MULHI_INT "mulhi_int" [Is(Type::UINT64), Same] -> First, Pure, as Int(IntOp::MulHigh)
        => |rt, a| binary(rt, a, |x, y| x.wrapping_mul(y) >> 64);
    NEG_INT "neg_int" [Integer] -> First, Pure, as Int(IntOp::Neg)
        => |rt, a| Ok(rt.integer(a[0].ty(), number(rt, a[0]).wrapping_neg()));
    AND_INT "and_int" [Integer, Same] -> First, Pure, as Int(IntOp::And) => |rt, a| binary(rt, a, |x, y| x & y);
    OR_INT "or_int" [Integer, Same] -> First, Pure, as Int(IntOp::Or) => |rt, a| binary(rt, a, |x, y| x | y);
    XOR_INT "xor_int" [Integer, Same] -> First, Pure, as Int(IntOp::Xor) => |rt, a| binary(rt, a, |x, y| x ^ y);
    NOT_INT "not_int" [Integer] -> First, Pure, as Int(IntOp::Not) => |rt, a| Ok(rt.integer(a[0].ty(), !number(rt, a[0])));
    DIV_INT "div_int" [Integer, Same] -> First, Checked, as Int(IntOp::Div) => divide;
    REM_INT "rem_int" [Integer, Same] -> First, Checked, as Int(IntOp::Rem) => remainder;
    EQ_INT "eq_int" [Integer, Same] -> Is(Type::BOOL), Pure, as Int(IntOp::Eq) => |rt, a| Ok(Value::bool(order(rt, a).is_eq()));
    NE_INT "ne_int" [Integer, Same] -> Is(Type::BOOL), Pure, as Int(IntOp::Ne) => |rt, a| Ok(Value::bool(order(rt, a).is_ne()));
    LT_INT "lt_int" [Integer, Same] -> Is(Type::BOOL), Pure, as Int(IntOp::Lt) => |rt, a| Ok(Value::bool(order(rt, a).is_lt()));
    LE_INT "le_int" [Integer, Same] -> Is(Type::BOOL), Pure, as Int(IntOp::Le) => |rt, a| Ok(Value::bool(order(rt, a).is_le()));
    /// The count is read as unsigned, and one of the width or more shifts everything out.
    SHL_INT "shl_int" [Integer, Integer] -> First, Pure, as Int(IntOp::Shl)
        => |rt, a| Ok(rt.integer(a[0].ty(), number(rt, a[0]).unbounded_shl(shift_count(rt, a[1]))));
    LSHR_INT "lshr_int" [Integer, Integer] -> First, Pure, as Int(IntOp::LogicalShr)
        => |rt, a| Ok(rt.integer(a[0].ty(), unsigned(rt, a[0]).unbounded_shr(shift_count(rt, a[1])) as i128));
    ASHR_INT "ashr_int" [Integer, Integer] -> First, Pure, as Int(IntOp::ArithmeticShr) => |rt, a| {
        let signed = IntegerFormat { signed: true, ..format(a[0]) }.wrap(number(rt, a[0]));
        Ok(rt.integer(a[0].ty(), signed.unbounded_shr(shift_count(rt, a[1]))))
    };
    CTPOP_INT "ctpop_int" [Integer] -> Is(Type::INT64), Pure, as Int(IntOp::CountOnes)
        => |rt, a| Ok(Value::int(unsigned(rt, a[0]).count_ones().into()));
    CTLZ_INT "ctlz_int" [Integer] -> Is(Type::INT64), Pure, as Int(IntOp::LeadingZeros)
        => |rt, a| Ok(Value::int((unsigned(rt, a[0]).leading_zeros() - (128 - format(a[0]).bits)).into()));
    CTTZ_INT "cttz_int" [Integer] -> Is(Type::INT64), Pure, as Int(IntOp::TrailingZeros)
        => |rt, a| Ok(Value::int(unsigned(rt, a[0]).trailing_zeros().min(format(a[0]).bits).into()));
    ADD_OVERFLOWS "add_overflows" [Integer, Same] -> Is(Type::BOOL), Pure, as Int(IntOp::AddOverflows)
        => |rt, a| overflows(rt, a, i128::checked_add, u128::checked_add);
    SUB_OVERFLOWS "sub_overflows" [Integer, Same] -> Is(Type::BOOL), Pure, as Int(IntOp::SubOverflows)
        => |rt, a| overflows(rt, a, i128::checked_sub, u128::checked_sub);
    MUL_OVERFLOWS "mul_overflows" [Integer, Same] -> Is(Type::BOOL), Pure, as Int(IntOp::MulOverflows)
        => |rt, a| overflows(rt, a, i128::checked_mul, u128::checked_mul);
    /// `x % T`.
    WRAP_INT "wrap_int" [Is(Type::TYPE), Integer] -> Instance, Checked, as Int(IntOp::Wrap)
        => |rt, a| Ok(rt.integer(integer_type(rt, a[0])?, number(rt, a[1])));
    INT_TO_FLOAT "int_to_float" [Is(Type::TYPE), Integer] -> Instance, Checked, as Int(IntOp::ToFloat) => to_float;
    /// The bits of an integer or a float as another such type of the same size.
    BITCAST "bitcast" [Is(Type::TYPE), Any] -> Instance, Checked, as Int(IntOp::Bitcast) => bitcast;
}

fn format(value: Value) -> IntegerFormat {
    IntegerFormat::of(value.ty()).expect(CHECKED)
}

#[inline]
fn number(rt: &Runtime, value: Value) -> i128 {
    rt.as_integer(value).expect(CHECKED)
}

fn unsigned(rt: &Runtime, value: Value) -> u128 {
    IntegerFormat { signed: false, ..format(value) }.wrap(number(rt, value)) as u128
}

fn shift_count(rt: &Runtime, count: Value) -> u32 {
    unsigned(rt, count).min(128) as u32
}

pub(super) fn integer_type(rt: &Runtime, argument: Value) -> Outcome<Type> {
    let ty = rt.type_argument(argument);
    IntegerFormat::of(ty).map(|_| ty).ok_or_else(|| rt.argument_error("expected a built-in integer type"))
}

#[inline]
fn binary(rt: &Runtime, args: &[Value], op: impl Fn(i128, i128) -> i128) -> Outcome<Value> {
    Ok(rt.integer(args[0].ty(), op(number(rt, args[0]), number(rt, args[1]))))
}

fn order(rt: &Runtime, args: &[Value]) -> std::cmp::Ordering {
    let x = number(rt, args[0]);
    let y = number(rt, args[1]);
    if format(args[0]).signed { x.cmp(&y) } else { (x as u128).cmp(&(y as u128)) }
}

/// The exact result, if there is one and the operands' type can hold it.
fn exact(
    rt: &Runtime,
    args: &[Value],
    signed: fn(i128, i128) -> Option<i128>,
    unsigned: fn(u128, u128) -> Option<u128>,
) -> Option<i128> {
    let format = format(args[0]);
    let x = number(rt, args[0]);
    let y = number(rt, args[1]);
    let result = if format.signed { signed(x, y)? } else { unsigned(x as u128, y as u128)? as i128 };
    (format.wrap(result) == result).then_some(result)
}

fn overflows(
    rt: &Runtime,
    args: &[Value],
    signed: fn(i128, i128) -> Option<i128>,
    unsigned: fn(u128, u128) -> Option<u128>,
) -> Outcome<Value> {
    Ok(Value::bool(exact(rt, args, signed, unsigned).is_none()))
}

fn divide(rt: &NoGc, args: &[Value]) -> Outcome<Value> {
    let quotient = exact(rt, args, i128::checked_div, u128::checked_div);
    Ok(rt.integer(args[0].ty(), quotient.ok_or_else(|| rt.throw_new("DivideError", &[]))?))
}

fn remainder(rt: &NoGc, args: &[Value]) -> Outcome<Value> {
    let rest = exact(rt, args, |x, y| (y != 0).then(|| x.wrapping_rem(y)), u128::checked_rem);
    Ok(rt.integer(args[0].ty(), rest.ok_or_else(|| rt.throw_new("DivideError", &[]))?))
}

fn to_float(rt: &NoGc, args: &[Value]) -> Outcome<Value> {
    let x = number(rt, args[1]);
    Ok(match (super::floats::float_type(rt, args[0])?, format(args[1]).signed) {
        (Type::FLOAT32, true) => Value::float32(x as f32),
        (Type::FLOAT32, false) => Value::float32(x as u128 as f32),
        (_, true) => Value::float(x as f64),
        (_, false) => Value::float(x as u128 as f64),
    })
}

/// Any pattern of bits is a value of this type.
pub fn is_bit_pattern(rt: &Runtime, ty: Type) -> bool {
    let reserved = matches!(ty, Type::BOOL | Type::SYMBOL | Type::MODULE);
    let primitive = |name| matches!(rt.types.declaration(name).category, crate::types::Category::Primitive { .. });
    !reserved && rt.types.is_leaf(ty) && rt.types.name_of(ty).is_some_and(primitive)
}

fn bitcast(rt: &NoGc, args: &[Value]) -> Outcome<Value> {
    let ty = rt.type_argument(args[0]);
    let bytes = rt.bytes_of(args[1]).filter(|_| is_bit_pattern(rt, ty));
    let cast = bytes.and_then(|bytes| rt.plain_data(ty, &bytes));
    cast.ok_or_else(|| rt.argument_error("only plain data can be reinterpreted, as a primitive type of the same size"))
}
