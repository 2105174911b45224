# What all numbers share. Arithmetic on two types promotes them to one, and then calls that type's method.

export +, -, *, /, \, ^, zero, one, oneunit, iszero, isone, sign, signbit, abs, abs2, inv, copysign, flipsign
export isinteger, isfinite, isinf, isnan, isreal, real, imag, conj, adjoint, transpose, float, widen, muladd
export typemin, typemax, isapprox, ≈, ≉

const BitSigned = Union{Int8,Int16,Int32,Int64,Int128}
const BitUnsigned = Union{UInt8,UInt16,UInt32,UInt64,UInt128}
const BitInteger = Union{BitSigned,BitUnsigned}
const IEEEFloat = Union{Float32,Float64}
const BitReal = Union{Bool,BitInteger,IEEEFloat}

(::Type{T})(x::T) where {T<:Number} = x

"`x + y` adds. Integers wrap around when they overflow."
+(x::Number, y::Number) = +(promote_for(+, x, y)...)
+(x::Number) = x
+(a, b, c) = @shown (a + b) + c
+(a, b, c, d) = @shown ((a + b) + c) + d
+(a, b, c, d, e, others...) = fold_arguments(+, +(a, b, c, d), (e, others...))

"`x - y` subtracts, and `-x` negates."
-(x::Number, y::Number) = -(promote_for(-, x, y)...)

"`x * y` multiplies numbers, and joins strings."
*(x::Number, y::Number) = *(promote_for(*, x, y)...)
*(x::Number) = x
*(a, b, c) = @shown (a * b) * c
*(a, b, c, d) = @shown ((a * b) * c) * d
*(a, b, c, d, e, others...) = fold_arguments(*, *(a, b, c, d), (e, others...))

"`x / y` divides. Integers give a float."
/(x::Number, y::Number) = /(promote_for(/, x, y)...)
/(x::Integer, y::Integer) = typeof(x) === typeof(y) ? float(x) / float(y) : /(promote(x, y)...)

"`x \\ y` is `inv(x) * y`, which for real and complex numbers is `y / x`."
\(x, y) = x isa Union{Real,Complex} && y isa Union{Real,Complex} ? y / x : adjoint(adjoint(y) / adjoint(x))

"`x ^ y` raises a number to a power, and repeats a string."
^(x::Number, y::Number) = ^(promote_for(^, x, y)...)
^(x::Number, n::Integer) = power_by_squaring(x, n)

function power_by_squaring(x, n::Integer)
    if n <= 0
        (n == 0 || isone(x)) && return one(x)
        isone(-x) && return isodd(n) ? x : one(x)
        throw(DomainError(n, "Cannot raise an integer to a negative power. Make the base a float first."))
    end
    while iseven(n)
        x *= x
        n >>= 1
    end
    result = x
    while n > 1
        x *= x
        n >>= 1
        isodd(n) && (result *= x)
    end
    return result
end

# `x^-2` is a power of the inverse, so a literal negative exponent works for integers too.
literal_pow(power, x, ::Val{n}) where {n} = power(x, n)
literal_pow(power::typeof(^), x::Number, ::Val{n}) where {n} = n < 0 ? inv(x)^(-n) : power(x, n)
literal_pow(power::typeof(^), x::IEEEFloat, ::Val{n}) where {n} = n == -2 ? inv(x)^2 : n < 0 ? x^n : power(x, n)

# What `x^2` calls in place of `^`, once a program has extended `literal_pow`.
struct LiteralPower{n,F} <: Function
    power::F
end
LiteralPower(power, ::Val{n}) where {n} = LiteralPower{n,typeof(power)}(power)
(literal::LiteralPower{n})(x, _) where {n} = literal_pow(literal.power, x, Val{n}())

==(x::Number, y::Number) = typeof(x) === typeof(y) ? x === y : ==(promote(x, y)...)
<(x::Real, y::Real) = <(promote_for(<, x, y)...)
<=(x::Real, y::Real) = typeof(x) === typeof(y) ? (x < y) | (x == y) : <=(promote(x, y)...)
isless(x::Real, y::Real) = x < y || (!isnan(x) && isnan(y)) || (x == y && is_negative_zero(x) && !is_negative_zero(y))
isequal(x::Real, y::Real) = (x == y && is_negative_zero(x) == is_negative_zero(y)) || (isnan(x) && isnan(y))

is_negative_zero(x::Real) = x === -0.0 || x === -0.0f0

min(x::Real, y::Real) = typeof(x) === typeof(y) ? (y < x ? y : x) : min(promote(x, y)...)
max(x::Real, y::Real) = typeof(x) === typeof(y) ? (y < x ? x : y) : max(promote(x, y)...)

# The same fallbacks again, for the pairs of built-in numbers that have no method of their own.
@primitive begin
    +(x::BitReal, y::BitReal) = +(promote(x, y)...)
    -(x::BitReal, y::BitReal) = -(promote(x, y)...)
    *(x::BitReal, y::BitReal) = *(promote(x, y)...)
    /(x::BitReal, y::BitReal) = /(promote(x, y)...)
    ==(x::BitReal, y::BitReal) = ==(promote(x, y)...)
    !=(x::BitReal, y::BitReal) = !(x == y)
    <(x::BitReal, y::BitReal) = <(promote(x, y)...)
    <=(x::BitReal, y::BitReal) = <=(promote(x, y)...)
    >(x::BitReal, y::BitReal) = y < x
    >=(x::BitReal, y::BitReal) = y <= x
    min(x::BitReal, y::BitReal) = min(promote(x, y)...)
    max(x::BitReal, y::BitReal) = max(promote(x, y)...)
end

"""
`zero(x)` is the number that adds nothing, of the type of `x`, or of the type `x`.

Example:

    zero(1.5)  # => 0.0
"""
zero(x::Number) = zero(typeof(x))
zero(::Type{T}) where {T<:Number} = convert(T, 0)

"""
`one(x)` is the number that multiplies by nothing, of the type of `x`, or of the type `x`.

Example:

    one(Float64)  # => 1.0
"""
one(x::Number) = one(typeof(x))
one(::Type{T}) where {T<:Number} = convert(T, 1)

"`oneunit(x)` is `one(x)` converted to the type of `x`, or to the type `x`."
oneunit(x) = oftype(x, one(x))
oneunit(::Type{T}) where {T} = (unit = one(T); unit isa T ? unit : T(unit))

"""
`typemin(T)` is the least value of a type of number.

Example:

    typemin(Int8)  # => -128
"""
typemin(x::Real) = typemin(typeof(x))

"""
`typemax(T)` is the greatest value of a type of number.

Example:

    typemax(Int8)  # => 127
"""
typemax(x::Real) = typemax(typeof(x))

"""
`iszero(x)` is `x == zero(x)`.

Example:

    iszero(0.0)  # => true
"""
iszero(x) = x == zero(x)

"`isone(x)` is `x == one(x)`."
isone(x) = x == one(x)

"`signbit(x)` says whether `x` is negative, which `-0.0` is."
signbit(x::Real) = x < zero(x)

"""
`sign(x)` is -1, 0 or 1, in the type of `x`.

Example:

    sign(-2.5)  # => -1.0
"""
sign(x::Number) = iszero(x) ? x / abs(oneunit(x)) : x / abs(x)
sign(x::Real) = x < zero(x) ? -one(x) : x > zero(x) ? one(x) : x

"""
`abs(x)` is the absolute value of `x`.

Example:

    abs(-3)  # => 3
"""
abs(x::Real) = signbit(x) ? -x : x

"""
`abs2(x)` is the square of the absolute value of `x`.

Example:

    abs2(3 + 4im)  # => 25
"""
abs2(x::Real) = @shown x * x
abs2(x::Number) = abs(x)^2

"""
`inv(x)` is `1 / x`.

Example:

    inv(4)  # => 0.25
"""
inv(x::Number) = @shown one(x) / x

"`copysign(x, y)` has the magnitude of `x` and the sign of `y`."
copysign(x::Real, y::Real) = signbit(x) == signbit(y) ? +x : -x

"`flipsign(x, y)` is `-x` if `y` is negative, and otherwise `x`."
flipsign(x::Real, y::Real) = signbit(y) ? -x : +x

"`muladd(x, y, z)` is `x * y + z`."
muladd(x, y, z) = @shown x * y + z

"`isinteger(x)` says whether `x` is a whole number."
isinteger(::Integer) = true
isinteger(x::AbstractFloat) = iszero(x - trunc(x))

"""
`isnan(x)` says whether `x` is not a number.

Example:

    isnan(0 / 0)  # => true
"""
isnan(x::Number) = x isa AbstractFloat && x != x

"`isfinite(x)` says whether `x` is neither infinite nor `NaN`."
isfinite(x::Number) = iszero(x - x)
isfinite(::Integer) = true

"`isinf(x)` says whether `x` is infinite."
isinf(x::Number) = !isnan(x) && !isfinite(x)

"`isreal(x)` says whether `x` has no imaginary part."
isreal(::Real) = true

"""
`real(z)` is the real part of a number.

Example:

    real(3 + 4im)  # => 3
"""
real(x::Real) = x
real(::Type{T}) where {T<:Real} = T
real(::Type{T}) where {T<:Number} = typeof(real(zero(T)))

"`imag(z)` is the imaginary part of a number."
imag(x::Real) = zero(x)

"`conj(z)` is the complex conjugate of a number."
conj(x::Real) = x

copy(x::Number) = x
axes(::Number, dimension::Integer) = dimension < 1 ? throw(BoundsError()) : OneTo(1)

"`adjoint(x)`, or `x'`, is the conjugate of a number, and the conjugate transpose of an array."
adjoint(x::Number) = conj(x)
const var"'" = adjoint

"`transpose(x)` swaps the rows and the columns of an array. A number stays as it is."
transpose(x::Number) = x

"""
`float(x)` converts a number, or a type of number, to the float type that suits it.

Example:

    float(3)  # => 3.0
"""
float(x::Number) = AbstractFloat(x)
float(::Type{T}) where {T<:Number} = typeof(float(zero(T)))

"`widen(x)` converts a number, or a type of number, to the next larger type."
widen(x::Number) = convert(widen(typeof(x)), x)

"""
`isapprox(x, y; atol, rtol, nans, norm)`, or `x ≈ y`, says whether numbers differ by little more than rounding.

Example:

    isapprox(0.1 + 0.2, 0.3)  # => true
    isapprox(1, 1.05; atol = 0.1)  # => true
"""
function isapprox(x::Number, y::Number; atol::Real = 0, rtol::Real = default_tolerance(x, y, atol), nans::Bool = false,
                  norm::Function = abs)
    x == y && return true
    if isfinite(x) && isfinite(y)
        norm === abs || return norm(x - y) <= max(atol, rtol * max(norm(x), norm(y)))
        return distance(x, y) <= (iszero(rtol) ? atol : max(atol, rtol * max(magnitude_of(x), magnitude_of(y))))
    end
    return nans && isnan(x) && isnan(y)
end
isapprox(y; keywords...) = x -> isapprox(x, y; keywords...)

"Another name for `isapprox`."
const ≈ = isapprox

"`x ≉ y` is `!(x ≈ y)`."
≉(x, y; keywords...) = !isapprox(x, y; keywords...)
≉(y; keywords...) = !isapprox(y; keywords...)

distance(x::Number, y::Number) = abs(x - y)
distance(x::Integer, y::Integer) = max(x, y) - min(x, y)
distance(x::BitInteger, y::BitInteger) = x < y ? y % UInt128 - x % UInt128 : x % UInt128 - y % UInt128

magnitude_of(x::Number) = x isa BitSigned ? unsigned(abs(x)) : abs(x)

function default_tolerance(x::Number, y::Number, atol::Real)
    return atol > 0 ? 0.0 : max(relative_tolerance(real(x)), relative_tolerance(real(y)))
end
relative_tolerance(x::Number) = x isa BitReal ? Float64(rtoldefault(typeof(x))) : rtoldefault(typeof(x))

"The relative tolerance that `isapprox` has for a type, unless it is given another."
rtoldefault(::Type{<:Real}) = 0
rtoldefault(::Type{F}) where {F<:AbstractFloat} = sqrt(eps(F))
