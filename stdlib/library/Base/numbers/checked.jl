# Integer arithmetic that reports overflow instead of wrapping around.

export widemul

overflow(x::Integer, op::String, y::Integer) = OverflowError("$x $op $y overflowed for type $(typeof(x))")

@primitive begin
    "`checked_add(x, y)` is `x + y`, but throws `OverflowError` if that doesn't fit."
    checked_add(x::T, y::T) where {T<:BitInteger} = add_overflows(x, y) ? throw(overflow(x, "+", y)) : add_int(x, y)

    "`checked_sub(x, y)` is `x - y`, but throws `OverflowError` if that doesn't fit."
    checked_sub(x::T, y::T) where {T<:BitInteger} = sub_overflows(x, y) ? throw(overflow(x, "-", y)) : sub_int(x, y)

    "`checked_mul(x, y)` is `x * y`, but throws `OverflowError` if that doesn't fit."
    checked_mul(x::T, y::T) where {T<:BitInteger} = mul_overflows(x, y) ? throw(overflow(x, "*", y)) : mul_int(x, y)

    "`add_with_overflow(x, y)` is a tuple of the wrapped sum and whether it wrapped."
    add_with_overflow(x::T, y::T) where {T<:BitInteger} = (add_int(x, y), add_overflows(x, y))

    "`sub_with_overflow(x, y)` is a tuple of the wrapped difference and whether it wrapped."
    sub_with_overflow(x::T, y::T) where {T<:BitInteger} = (sub_int(x, y), sub_overflows(x, y))

    "`mul_with_overflow(x, y)` is a tuple of the wrapped product and whether it wrapped."
    mul_with_overflow(x::T, y::T) where {T<:BitInteger} = (mul_int(x, y), mul_overflows(x, y))
end

checked_add(x::Integer, y::Integer) = x isa BitInteger && y isa BitInteger ? checked_add(promote(x, y)...) : x + y
checked_sub(x::Integer, y::Integer) = x isa BitInteger && y isa BitInteger ? checked_sub(promote(x, y)...) : x - y
checked_mul(x::Integer, y::Integer) = x isa BitInteger && y isa BitInteger ? checked_mul(promote(x, y)...) : x * y
checked_add(x::Integer) = +x
checked_mul(x::Integer) = x
checked_add(x::Integer, y::Integer, z::Integer, others::Integer...) = checked_add(checked_add(x, y), z, others...)
checked_mul(x::Integer, y::Integer, z::Integer, others::Integer...) = checked_mul(checked_mul(x, y), z, others...)

# Division always throws where it would overflow.
const checked_div = div
const checked_rem = rem
const checked_fld = fld
const checked_mod = mod
const checked_cld = cld

"`checked_pow(x, n)` is `x^n`, but throws `OverflowError` if that doesn't fit."
function checked_pow(x::Integer, n::Integer)
    n <= 1 && return x^n
    half = checked_pow(x, n >> 1)
    return isodd(n) ? checked_mul(half, half, x) : checked_mul(half, half)
end

"`checked_neg(x)` is `-x`, but throws `OverflowError` if that doesn't fit."
checked_neg(x::Integer) = checked_sub(zero(x), x)

"`checked_abs(x)` is `abs(x)`, but throws `OverflowError` if that doesn't fit."
checked_abs(x::Integer) = signbit(x) ? checked_neg(x) : x

"`checked_length(r)` is `length(r)`, but throws `OverflowError` if that doesn't fit."
checked_length(r) = length(r)
function checked_length(r::OrdinalRange)
    count = length(r)
    return isempty(r) || zero(count) < count ? count : throw(OverflowError("the length of $r overflows"))
end

"`widemul(x, y)` multiplies in a type that is large enough for the product."
widemul(x::Number, y::Number) = x isa Bool || y isa Bool ? x * y : widen(x) * widen(y)
widemul(x::BitSigned, y::BitUnsigned) = widen(x) * signed(widen(y))
widemul(x::BitUnsigned, y::BitSigned) = widemul(y, x)
