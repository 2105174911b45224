# `Float32` and `Float64`: conversion, arithmetic, comparison and their layout in bits.

export Inf, Inf32, Inf64, NaN, NaN32, NaN64, eps, floatmin, floatmax, maxintfloat, nextfloat, prevfloat, precision
export exponent, significand, frexp, ldexp, modf, issubnormal, fma, get_zero_subnormals, set_zero_subnormals

"Positive infinity."
const Inf = bitcast(Float64, 0x7ff0000000000000)
"The `Float64` that is not a number. It equals nothing, not even itself."
const NaN = bitcast(Float64, 0x7ff8000000000000)
"Another name for `Inf`."
const Inf64 = Inf
"Another name for `NaN`."
const NaN64 = NaN
"Positive infinity as a `Float32`."
const Inf32 = bitcast(Float32, 0x7f800000)
"The `Float32` that is not a number."
const NaN32 = bitcast(Float32, 0x7fc00000)

@primitive begin
    (F::Type{<:IEEEFloat})(x::Union{Bool,BitInteger}) = int_to_float(F, x)
    Float64(x::Float64) = x
    Float32(x::Float32) = x
    Float64(x::Float32) = convert_float(Float64, x)
    Float32(x::Float64) = convert_float(Float32, x)
    function (::Type{T})(x::IEEEFloat) where {T<:BitInteger}
        return trunc_float(x) == x && holds(T, x) ? float_to_int(T, x) : throw(InexactError(nameof(T), T, x))
    end
    float(x::IEEEFloat) = x
    float(x::Union{Bool,BitInteger}) = int_to_float(Float64, x)

    zero(::Type{F}) where {F<:IEEEFloat} = int_to_float(F, 0)
    one(::Type{F}) where {F<:IEEEFloat} = int_to_float(F, 1)
    zero(x::IEEEFloat) = int_to_float(typeof(x), 0)
    one(x::IEEEFloat) = int_to_float(typeof(x), 1)
    typemin(::Type{F}) where {F<:IEEEFloat} = F(-Inf)
    typemax(::Type{F}) where {F<:IEEEFloat} = F(Inf)

    +(x::F, y::F) where {F<:IEEEFloat} = add_float(x, y)
    -(x::F, y::F) where {F<:IEEEFloat} = sub_float(x, y)
    *(x::F, y::F) where {F<:IEEEFloat} = mul_float(x, y)
    /(x::F, y::F) where {F<:IEEEFloat} = div_float(x, y)
    -(x::IEEEFloat) = neg_float(x)

    +(x::IEEEFloat, y::BitInteger) = add_float(x, int_to_float(typeof(x), y))
    -(x::IEEEFloat, y::BitInteger) = sub_float(x, int_to_float(typeof(x), y))
    *(x::IEEEFloat, y::BitInteger) = mul_float(x, int_to_float(typeof(x), y))
    /(x::IEEEFloat, y::BitInteger) = div_float(x, int_to_float(typeof(x), y))
    +(x::BitInteger, y::IEEEFloat) = add_float(int_to_float(typeof(y), x), y)
    -(x::BitInteger, y::IEEEFloat) = sub_float(int_to_float(typeof(y), x), y)
    *(x::BitInteger, y::IEEEFloat) = mul_float(int_to_float(typeof(y), x), y)
    /(x::BitInteger, y::IEEEFloat) = div_float(int_to_float(typeof(y), x), y)

    ==(x::F, y::F) where {F<:IEEEFloat} = eq_float(x, y)
    !=(x::F, y::F) where {F<:IEEEFloat} = ne_float(x, y)
    <(x::F, y::F) where {F<:IEEEFloat} = lt_float(x, y)
    <=(x::F, y::F) where {F<:IEEEFloat} = le_float(x, y)
    >(x::F, y::F) where {F<:IEEEFloat} = lt_float(y, x)
    >=(x::F, y::F) where {F<:IEEEFloat} = le_float(y, x)
    min(x::F, y::F) where {F<:IEEEFloat} = min_float(x, y)
    max(x::F, y::F) where {F<:IEEEFloat} = max_float(x, y)
    isequal(x::F, y::F) where {F<:IEEEFloat} = x === y || (isnan(x) && isnan(y))
    function isless(x::F, y::F) where {F<:IEEEFloat}
        x < y && return true
        y < x && return false
        return !isnan(x) && (isnan(y) || (signbit(x) && !signbit(y)))
    end

    # An integer may round when it becomes a float, so a tie with the rounded one needs a second look.
    ==(x::IEEEFloat, n::BitInteger) =
        eq_float(x, int_to_float(typeof(x), n)) && (!may_round(n, x) || break_tie(x, n) == 0)
    ==(n::BitInteger, x::IEEEFloat) = x == n
    <(x::F, n::BitInteger) where {F<:IEEEFloat} = is_tie(x, n) ? break_tie(x, n) < 0 : lt_float(x, int_to_float(F, n))
    <(n::BitInteger, x::F) where {F<:IEEEFloat} = is_tie(x, n) ? break_tie(x, n) > 0 : lt_float(int_to_float(F, n), x)
    <=(x::F, n::BitInteger) where {F<:IEEEFloat} = is_tie(x, n) ? break_tie(x, n) <= 0 : le_float(x, int_to_float(F, n))
    <=(n::BitInteger, x::F) where {F<:IEEEFloat} = is_tie(x, n) ? break_tie(x, n) >= 0 : le_float(int_to_float(F, n), x)

    is_tie(x::F, n::BitInteger) where {F<:IEEEFloat} = eq_float(x, int_to_float(F, n)) && may_round(n, x)

    may_round(::Union{Int8,UInt8,Int16,UInt16,Int32,UInt32}, ::Float64) = false
    may_round(::Union{Int8,UInt8,Int16,UInt16}, ::Float32) = false
    may_round(n::BitInteger, ::Float64) = le_float(0x1p53, abs_float(int_to_float(Float64, n)))
    may_round(n::BitInteger, ::Float32) = le_float(0x1p24, abs_float(int_to_float(Float64, n)))

    abs(x::IEEEFloat) = abs_float(x)
    signbit(x::IEEEFloat) = signbit(signed(float_bits(x)))
    copysign(x::F, y::F) where {F<:IEEEFloat} = copysign_float(x, y)
    isnan(x::IEEEFloat) = ne_float(x, x)
    isinf(x::IEEEFloat) = eq_float(abs_float(x), typemax(x))
    isfinite(x::IEEEFloat) = lt_float(abs_float(x), typemax(x))
    isinteger(x::IEEEFloat) = x - trunc_float(x) == zero(x)

    "`fma(x, y, z)` is `x * y + z`, rounded only once."
    fma(x::F, y::F, z::F) where {F<:IEEEFloat} = fma_float(x, y, z)

    "`ldexp(x, n)` is `x * 2^n`."
    ldexp(x::F, n::Integer) where {F<:IEEEFloat} = F(ldexp_float(Float64(x), Float64(n)))
end

function fma(x::Real, y::Real, z::Real)
    return x isa Integer && y isa Integer && z isa Integer ? x * y + z : fma(float.(promote(x, y, z))...)
end

AbstractFloat(x::AbstractFloat) = x
AbstractFloat(x::Real) = Float64(x)
widen(::Type{Float32}) = Float64

# Whether the range of `T` holds the whole number `x`. The upper limit is a power of two, and so exact.
function holds(::Type{T}, x::F) where {T<:BitInteger,F<:IEEEFloat}
    half_limit = int_to_float(F, add_int(lshr_int(typemax(T), 1), one(T)))
    return int_to_float(F, typemin(T)) <= x && x < half_limit + half_limit
end

# Compares `x` with `n`, which rounds to `x`.
function break_tie(x::IEEEFloat, n::T) where {T<:BitInteger}
    holds(T, x) || return 1
    whole = float_to_int(T, x)
    return whole < n ? -1 : whole > n ? 1 : 0
end

float_bits(x::Float64) = bitcast(UInt64, x)
float_bits(x::Float32) = bitcast(UInt32, x)

"`precision(F)` is the number of bits in the significand of a float type."
precision(::Type{Float64}; base::Integer = 2) = digits_in_bits(53, base)
precision(::Type{Float32}; base::Integer = 2) = digits_in_bits(24, base)
precision(x::AbstractFloat; options...) = precision(typeof(x); options...)

function digits_in_bits(bits::Int, base::Integer)
    base > 1 || throw(DomainError(base, "`base` cannot be less than 2."))
    return base == 2 ? bits : floor(Int, bits / log2(base))
end

"`floatmin(F)` is the least positive normal number of a float type."
floatmin(::Type{Float64} = Float64) = 2.2250738585072014e-308
floatmin(::Type{Float32}) = 1.1754944f-38
floatmin(x::AbstractFloat) = floatmin(typeof(x))

"`floatmax(F)` is the greatest finite number of a float type."
floatmax(::Type{F} = Float64) where {F<:IEEEFloat} = prevfloat(typemax(F))
floatmax(x::AbstractFloat) = floatmax(typeof(x))

"`maxintfloat(F)` is the float up to which that type holds every integer."
maxintfloat(::Type{F} = Float64) where {F<:IEEEFloat} = F(1 << precision(F))
maxintfloat(x::AbstractFloat) = maxintfloat(typeof(x))
maxintfloat(::Type{F}, ::Type{T}) where {F<:AbstractFloat,T<:Integer} = min(maxintfloat(F), F(typemax(T)))

"`eps(x)` is the gap between floats near `x`. For a type, it is the gap above 1."
eps(::Type{F} = Float64) where {F<:IEEEFloat} = 2 / maxintfloat(F)
function eps(x::F) where {F<:IEEEFloat}
    isfinite(x) || return F(NaN)
    return abs(x) < floatmin(F) ? nextfloat(zero(F)) : ldexp(eps(F), exponent(x))
end

"`nextfloat(x, n = 1)` is the `n`th float above `x`."
@primitive nextfloat(x::IEEEFloat, n::Integer = 1) = n == 1 ? float_above(x) : float_after_steps(x, n)

# Floats of one sign are in the order of their bits.
function float_above(x::F) where {F<:IEEEFloat}
    x < typemax(F) || return x
    return bitcast(F, x < 0 ? float_bits(x) - true : float_bits(abs(x)) + true)
end

function float_after_steps(x::F, n::Integer) where {F<:IEEEFloat}
    isnan(x) && return x
    limit = Int128(float_bits(typemax(F)))
    steps = n > 2limit ? 2limit : n < -2limit ? -2limit : Int128(n)
    place = clamp(flipsign(Int128(float_bits(abs(x))), x) + steps, -limit, limit)
    magnitude = bitcast(F, abs(place) % typeof(float_bits(x)))
    return copysign(magnitude, iszero(place) ? x : F(place))
end

"`prevfloat(x, n = 1)` is the `n`th float below `x`."
prevfloat(x::IEEEFloat, n::Integer = 1) = -nextfloat(-x, n)

"`issubnormal(x)` says whether `x` is too near zero to have full precision."
issubnormal(x::IEEEFloat) = !iszero(x) && abs(x) < floatmin(x)

"`get_zero_subnormals()` says whether arithmetic takes subnormal numbers for zero. Here it never does."
get_zero_subnormals() = false

"`set_zero_subnormals(yes)` asks to take subnormal numbers for zero, and says whether arithmetic now does as asked."
set_zero_subnormals(yes::Bool) = !yes

"`exponent(x)` is the greatest `n` with `2^n <= abs(x)`."
function exponent(x::IEEEFloat)
    (isfinite(x) && !iszero(x)) || throw(DomainError(x, "Zero, infinity and NaN have no exponent."))
    bits = float_bits(abs(Float64(x)))
    return issubnormal(Float64(x)) ? -1011 - leading_zeros(bits) : Int(bits >> 52) - 1023
end
exponent(n::Integer) = iszero(n) ? exponent(0.0) : top_set_bit(abs(+n)) - 1

"`significand(x)` is `x` scaled by a power of two to a magnitude from 1 to below 2."
significand(x::IEEEFloat) = isfinite(x) && !iszero(x) ? ldexp(x, -exponent(x)) : x

"`frexp(x)` is `(m, n)` with `x == m * 2^n`, where the magnitude of `m` is from 0.5 to below 1."
frexp(x::IEEEFloat) = isfinite(x) && !iszero(x) ? (significand(x) / 2, exponent(x) + 1) : (x, 0)

"`modf(x)` is a tuple of the fraction and the whole part of `x`, both with its sign."
modf(x::Real) = (copysign(isinf(x) ? zero(x) : x - trunc(x), x), trunc(x))
