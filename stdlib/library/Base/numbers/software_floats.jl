# What `Float16` and `BigFloat` share: the floats for which the processor has no instructions.

const SoftwareFloat = Union{Float16,BigFloat}
const OtherReal = Union{BitReal,BigInt,Rational,Irrational}

# These floats are made of integers, through which no derivative passes.
function untracked(F::Type, x::Float64)
    is_tracked(x) && throw(ArgumentError("cannot differentiate a conversion to $F"))
    return x
end

Integer(x::SoftwareFloat) = x isa BigFloat ? BigInt(x) : Int(x)
Rational(x::SoftwareFloat) = Rational{x isa BigFloat ? BigInt : Int}(x)
Rational{T}(x::SoftwareFloat) where {T<:Integer} = Rational{T}(exact_fraction(exact_big_float(x)))

function whole_value(::Type{T}, x::SoftwareFloat) where {T<:Integer}
    fits = isinteger(x) && (T === BigInt || typemin(T) <= x <= typemax(T))
    fits || throw(T === Bool || T === BigInt ? InexactError(nameof(T), x) : InexactError(nameof(T), T, x))
    return x isa BigFloat ? T(fixed_point(x, 0)) : T(Float64(x))
end

# Promotion could round one side, so comparisons do without it.
==(x::SoftwareFloat, y::Union{SoftwareFloat,OtherReal}) = compare_exactly(==, x, y)
<(x::SoftwareFloat, y::Union{SoftwareFloat,OtherReal}) = compare_exactly(<, x, y)
<=(x::SoftwareFloat, y::Union{SoftwareFloat,OtherReal}) = compare_exactly(<=, x, y)
==(x::OtherReal, y::SoftwareFloat) = compare_exactly(==, x, y)
<(x::OtherReal, y::SoftwareFloat) = compare_exactly(<, x, y)
<=(x::OtherReal, y::SoftwareFloat) = compare_exactly(<=, x, y)

function compare_exactly(op, x::Real, y::Real)
    x isa BigFloat && return !isnan(x) && !isnan(y) && op(big_order(x, y), 0)
    y isa BigFloat && return !isnan(x) && !isnan(y) && op(0, big_order(y, x))
    return op(x isa Float16 ? Float64(x) : x, y isa Float16 ? Float64(y) : y)
end

# `false` is a strong zero, even beside NaN.
*(x::Bool, y::SoftwareFloat) = x ? y : copysign(zero(y), y)
*(x::SoftwareFloat, y::Bool) = y * x
+(x::Bool, y::SoftwareFloat) = x ? one(y) + y : y
+(x::SoftwareFloat, y::Bool) = y + x

is_negative_zero(x::SoftwareFloat) = iszero(x) && signbit(x)
min(x::F, y::F) where {F<:SoftwareFloat} = isnan(x) || !isnan(y) && isless(x, y) ? x : y
max(x::F, y::F) where {F<:SoftwareFloat} = isless(x, y) ? y : x

typemin(::Type{F}) where {F<:SoftwareFloat} = F(-Inf)
typemax(::Type{F}) where {F<:SoftwareFloat} = F(Inf)
prevfloat(x::Float16, n::Integer = 1) = -nextfloat(-x, n)
significand(x::SoftwareFloat) = isfinite(x) && !iszero(x) ? ldexp(x, -exponent(x)) : x
frexp(x::SoftwareFloat) = isfinite(x) && !iszero(x) ? (ldexp(x, -exponent(x) - 1), exponent(x) + 1) : (x, 0)

# Puts a point after the first `count` digits, and drops the zeros at the end.
function with_point(digits::String, count::Int)
    padded = rpad(digits, count + 1, '0')
    return string(padded[1:count], '.', rpad(rstrip(padded[count+1:end], '0'), 1, '0'))
end
