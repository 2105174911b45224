//! Elementary functions of `Float64`. None checks its domain: the library does that, and names the function.
//!
//! Each comes from whichever of `libm` and the standard library agrees with Julia more often in the last bit.

use fourtrack_runtime::limits::Interrupter;
use fourtrack_runtime::primitives::PrimitiveBody;
use fourtrack_runtime::{Param, Type, primitives};

const FLOAT: Param = Param::Is(Type::FLOAT64);

macro_rules! float_functions {
    ($($id:ident $name:literal ($($argument:literal),*) => $function:path;)*) => {
        primitives! {
            pub(crate) static PRIMITIVES with PrimitiveBody::math;
            $($id $name [$([FLOAT; 2][$argument]),*] -> Is(Type::FLOAT64), Pure, as Math => {
                extern "C" fn body(interrupter: &Interrupter, x: f64, y: f64) -> f64 {
                    interrupter.stop_on_panic(|| $function($([x, y][$argument]),*))
                }
                body
            };)*
        }
    };
}

// The numbers are the positions of the arguments.
float_functions! {
    SIN "sin_float" (0) => libm::sin;
    COS "cos_float" (0) => libm::cos;
    TAN "tan_float" (0) => libm::tan;
    ASIN "asin_float" (0) => libm::asin;
    ACOS "acos_float" (0) => libm::acos;
    ATAN "atan_float" (0) => libm::atan;
    ATAN2 "atan2_float" (0, 1) => libm::atan2;
    SINH "sinh_float" (0) => f64::sinh;
    COSH "cosh_float" (0) => f64::cosh;
    TANH "tanh_float" (0) => f64::tanh;
    ASINH "asinh_float" (0) => libm::asinh;
    ACOSH "acosh_float" (0) => libm::acosh;
    ATANH "atanh_float" (0) => libm::atanh;
    EXP "exp_float" (0) => f64::exp;
    EXP2 "exp2_float" (0) => f64::exp2;
    EXP10 "exp10_float" (0) => exp10;
    EXPM1 "expm1_float" (0) => libm::expm1;
    LOG "log_float" (0) => f64::ln;
    LOG2 "log2_float" (0) => f64::log2;
    LOG10 "log10_float" (0) => f64::log10;
    LOG1P "log1p_float" (0) => libm::log1p;
    CBRT "cbrt_float" (0) => libm::cbrt;
    POW "pow_float" (0, 1) => f64::powf;
    HYPOT "hypot_float" (0, 1) => f64::hypot;
    REM "rem_float" (0, 1) => std::ops::Rem::rem;
    LDEXP "ldexp_float" (0, 1) => ldexp;
}

fn exp10(x: f64) -> f64 {
    10f64.powf(x)
}

fn ldexp(x: f64, exponent: f64) -> f64 {
    libm::ldexp(x, exponent as i32)
}
