# `Base.FastMath` has the functions that Julia's `@fastmath` calls, which packages add methods to.
# Here each is the exact operation, and `@fastmath` doesn't call them. The overlay `FastMath` relaxes arithmetic.

export @fastmath

const FloatTypes = Union{Float16,Float32,Float64}
const ComplexTypes = Union{ComplexF32,ComplexF64}

add_fast(xs...) = +(xs...)
sub_fast(xs...) = -(xs...)
mul_fast(xs...) = *(xs...)
div_fast(xs...) = /(xs...)
pow_fast(xs...) = ^(xs...)
eq_fast(xs...) = ==(xs...)
ne_fast(xs...) = !=(xs...)
lt_fast(xs...) = <(xs...)
le_fast(xs...) = <=(xs...)
gt_fast(xs...) = >(xs...)
ge_fast(xs...) = >=(xs...)
cmp_fast(xs...) = cmp(xs...)
rem_fast(xs...) = rem(xs...)
inv_fast(xs...) = inv(xs...)
abs_fast(xs...) = abs(xs...)
abs2_fast(xs...) = abs2(xs...)
conj_fast(xs...) = conj(xs...)
sign_fast(xs...) = sign(xs...)
min_fast(xs...) = min(xs...)
max_fast(xs...) = max(xs...)
minmax_fast(xs...) = minmax(xs...)
sqrt_fast(xs...) = sqrt(xs...)
cbrt_fast(xs...) = cbrt(xs...)
hypot_fast(xs...) = hypot(xs...)
angle_fast(xs...) = angle(xs...)
cis_fast(xs...) = cis(xs...)
exp_fast(xs...) = exp(xs...)
exp2_fast(xs...) = exp2(xs...)
exp10_fast(xs...) = exp10(xs...)
expm1_fast(xs...) = expm1(xs...)
log_fast(xs...) = log(xs...)
log2_fast(xs...) = log2(xs...)
log10_fast(xs...) = log10(xs...)
log1p_fast(xs...) = log1p(xs...)
sin_fast(xs...) = sin(xs...)
cos_fast(xs...) = cos(xs...)
tan_fast(xs...) = tan(xs...)
sincos_fast(xs...) = sincos(xs...)
asin_fast(xs...) = asin(xs...)
acos_fast(xs...) = acos(xs...)
atan_fast(xs...) = atan(xs...)
sinh_fast(xs...) = sinh(xs...)
cosh_fast(xs...) = cosh(xs...)
tanh_fast(xs...) = tanh(xs...)

"The name of the function that stands for each operation."
const fast_op = Dict(
    :+ => :add_fast, :- => :sub_fast, :* => :mul_fast, :/ => :div_fast, :^ => :pow_fast, :(==) => :eq_fast,
    :!= => :ne_fast, :< => :lt_fast, :<= => :le_fast, :> => :gt_fast, :>= => :ge_fast, :cmp => :cmp_fast,
    :rem => :rem_fast, :inv => :inv_fast, :abs => :abs_fast, :abs2 => :abs2_fast, :conj => :conj_fast,
    :sign => :sign_fast, :min => :min_fast, :max => :max_fast, :minmax => :minmax_fast, :sqrt => :sqrt_fast,
    :cbrt => :cbrt_fast, :hypot => :hypot_fast, :angle => :angle_fast, :cis => :cis_fast, :exp => :exp_fast,
    :exp2 => :exp2_fast, :exp10 => :exp10_fast, :expm1 => :expm1_fast, :log => :log_fast, :log2 => :log2_fast,
    :log10 => :log10_fast, :log1p => :log1p_fast, :sin => :sin_fast, :cos => :cos_fast, :tan => :tan_fast,
    :sincos => :sincos_fast, :asin => :asin_fast, :acos => :acos_fast, :atan => :atan_fast, :sinh => :sinh_fast,
    :cosh => :cosh_fast, :tanh => :tanh_fast,
)
