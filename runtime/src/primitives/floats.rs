//! Float arithmetic. A `Float32` operation runs in `Float64` and is rounded back, which is exact for all but `fma`.

use super::CHECKED;
use super::integers::integer_type;
use crate::{IntegerFormat, NoGc, Outcome, Runtime, Type, Value, primitives};

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum FloatOp {
    Add,
    Sub,
    Mul,
    Div,
    Neg,
    Abs,
    Sqrt,
    Floor,
    Ceil,
    Trunc,
    Round,
    Min,
    Max,
    CopySign,
    Fma,
    Eq,
    Ne,
    Lt,
    Le,
    Convert,
    ToInt,
}

primitives! {
    pub(super) static FLOAT_PRIMITIVES;
    ADD_FLOAT "add_float" [Float, Same] -> First, Pure, as Float(FloatOp::Add) => |_, a| binary(a, |x, y| x + y);
    SUB_FLOAT "sub_float" [Float, Same] -> First, Pure, as Float(FloatOp::Sub) => |_, a| binary(a, |x, y| x - y);
    MUL_FLOAT "mul_float" [Float, Same] -> First, Pure, as Float(FloatOp::Mul) => |_, a| binary(a, |x, y| x * y);
    DIV_FLOAT "div_float" [Float, Same] -> First, Pure, as Float(FloatOp::Div) => |_, a| binary(a, |x, y| x / y);
    NEG_FLOAT "neg_float" [Float] -> First, Pure, as Float(FloatOp::Neg) => |_, a| unary(a, |x| -x);
    ABS_FLOAT "abs_float" [Float] -> First, Pure, as Float(FloatOp::Abs) => |_, a| unary(a, f64::abs);
    SQRT_FLOAT "sqrt_float" [Float] -> First, Pure, as Float(FloatOp::Sqrt) => |_, a| unary(a, f64::sqrt);
    FLOOR_FLOAT "floor_float" [Float] -> First, Pure, as Float(FloatOp::Floor) => |_, a| unary(a, f64::floor);
    CEIL_FLOAT "ceil_float" [Float] -> First, Pure, as Float(FloatOp::Ceil) => |_, a| unary(a, f64::ceil);
    TRUNC_FLOAT "trunc_float" [Float] -> First, Pure, as Float(FloatOp::Trunc) => |_, a| unary(a, f64::trunc);
    ROUND_FLOAT "round_float" [Float] -> First, Pure, as Float(FloatOp::Round) => |_, a| unary(a, f64::round_ties_even);
    /// NaN propagates, and -0.0 is less than 0.0.
    MIN_FLOAT "min_float" [Float, Same] -> First, Pure, as Float(FloatOp::Min)
        => |_, a| binary(a, |x, y| if x.is_nan() || y.is_nan() { f64::NAN } else { std::cmp::min_by(x, y, f64::total_cmp) });
    MAX_FLOAT "max_float" [Float, Same] -> First, Pure, as Float(FloatOp::Max)
        => |_, a| binary(a, |x, y| if x.is_nan() || y.is_nan() { f64::NAN } else { std::cmp::max_by(x, y, f64::total_cmp) });
    COPYSIGN_FLOAT "copysign_float" [Float, Same] -> First, Pure, as Float(FloatOp::CopySign) => |_, a| binary(a, f64::copysign);
    FMA_FLOAT "fma_float" [Float, Same, Same] -> First, Pure, as Float(FloatOp::Fma) => |_, a| Ok(fma(a));
    EQ_FLOAT "eq_float" [Float, Same] -> Is(Type::BOOL), Pure, as Float(FloatOp::Eq) => |_, a| compare(a, f64::eq);
    NE_FLOAT "ne_float" [Float, Same] -> Is(Type::BOOL), Pure, as Float(FloatOp::Ne) => |_, a| compare(a, f64::ne);
    LT_FLOAT "lt_float" [Float, Same] -> Is(Type::BOOL), Pure, as Float(FloatOp::Lt) => |_, a| compare(a, f64::lt);
    LE_FLOAT "le_float" [Float, Same] -> Is(Type::BOOL), Pure, as Float(FloatOp::Le) => |_, a| compare(a, f64::le);
    CONVERT_FLOAT "convert_float" [Is(Type::TYPE), Float] -> Instance, Checked, as Float(FloatOp::Convert)
        => |rt, a| Ok(float_of(float_type(rt, a[0])?, float(a[1])));
    /// Truncates, and saturates at the ends of the type. NaN gives 0.
    FLOAT_TO_INT "float_to_int" [Is(Type::TYPE), Float] -> Instance, Checked, as Float(FloatOp::ToInt) => to_int;
}

/// An argument that the signature declares to be a float.
#[inline]
pub fn float(value: Value) -> f64 {
    value.as_float().expect(CHECKED)
}

/// A `Float32` if `ty` is that, else a `Float64`.
#[inline]
pub fn float_of(ty: Type, number: f64) -> Value {
    if ty == Type::FLOAT32 { Value::float32(number as f32) } else { Value::float(number) }
}

pub(super) fn float_type(rt: &Runtime, argument: Value) -> Outcome<Type> {
    match rt.type_argument(argument) {
        ty @ (Type::FLOAT32 | Type::FLOAT64) => Ok(ty),
        _ => Err(rt.argument_error("expected Float32 or Float64")),
    }
}

fn unary(args: &[Value], op: impl Fn(f64) -> f64) -> Outcome<Value> {
    Ok(float_of(args[0].ty(), op(float(args[0]))))
}

fn binary(args: &[Value], op: impl Fn(f64, f64) -> f64) -> Outcome<Value> {
    Ok(float_of(args[0].ty(), op(float(args[0]), float(args[1]))))
}

fn fma(args: &[Value]) -> Value {
    let [x, y, z] = [0, 1, 2].map(|at| float(args[at]));
    match args[0].ty() {
        Type::FLOAT32 => Value::float32((x as f32).mul_add(y as f32, z as f32)),
        _ => Value::float(x.mul_add(y, z)),
    }
}

fn compare(args: &[Value], op: impl Fn(&f64, &f64) -> bool) -> Outcome<Value> {
    Ok(Value::bool(op(&float(args[0]), &float(args[1]))))
}

fn to_int(rt: &NoGc, args: &[Value]) -> Outcome<Value> {
    let ty = integer_type(rt, args[0])?;
    let number = float(args[1]);
    let IntegerFormat { bits, signed } = IntegerFormat::of(ty).expect("the type was just checked");
    let saturated = match signed {
        true => (number as i128).clamp(i128::MIN >> (128 - bits), i128::MAX >> (128 - bits)),
        false => (number as u128).min(u128::MAX >> (128 - bits)) as i128,
    };
    Ok(rt.integer(ty, saturated))
}
