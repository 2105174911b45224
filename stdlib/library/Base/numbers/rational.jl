# Exact fractions. They stay in lowest terms with a denominator that is not negative, and overflow throws.

export Rational, //, numerator, denominator, rationalize

"`a // b` is the exact fraction with that numerator and denominator."
struct Rational{T<:Integer} <: Real
    num::T
    den::T

    function Rational{T}(numerator::Integer, denominator::Integer) where {T<:Integer}
        iszero(numerator) && iszero(denominator) && throw(ArgumentError("invalid rational: zero($T)//zero($T)"))
        # The lowest terms may fit in `T` where the given ones don't.
        upper, lower = isconcretetype(T) ? divgcd(numerator, denominator) : divgcd(promote(numerator, denominator)...)
        is_negated = T <: Union{Bool,Unsigned} && upper <= 0 && lower < 0
        num, den = convert(T, is_negated ? magnitude_of(upper) : upper), convert(T, is_negated ? magnitude_of(lower) : lower)
        return signbit(den) ? new{T}(checked_neg(num), checked_neg(den)) : new{T}(num, den)
    end
end

const Fraction = Union{Integer,Rational}

"`divgcd(a, b)` is a tuple of both integers divided by their greatest common divisor."
function divgcd(a::Integer, b::Integer)
    divisor = gcd(magnitude_of(a), magnitude_of(b))
    return iszero(divisor) ? (a, b) : (div(a, divisor), div(b, divisor))
end

Rational(num::Integer, den::Integer = one(num)) = Rational{promote_type(typeof(num), typeof(den))}(num, den)
Rational(x::Rational) = x
Rational(x::IEEEFloat) = Rational{Int}(x)
Rational{T}(n::Integer) where {T<:Integer} = Rational{T}(n, one(n))
Rational{T}(x::Rational{T}) where {T<:Integer} = x
Rational{T}(x::Rational) where {T<:Integer} = Rational{T}(x.num, x.den)
function Rational{T}(x::IEEEFloat) where {T<:Integer}
    isinf(x) && return Rational{T}(T(sign(x)), zero(T))
    scaled, den = x, one(T)
    while !isinteger(scaled)
        (isnan(x) || (T <: BitInteger && add_overflows(den, den))) && throw(InexactError(:Rational, Rational{T}, x))
        scaled, den = 2scaled, den + den
    end
    return Rational{T}(T(scaled), den)
end

(::Type{T})(x::Rational) where {T<:Integer} = isinteger(x) ? convert(T, x.num) : throw(InexactError(nameof(T), T, x))
(F::Type{<:IEEEFloat})(x::Rational) = F(fraction_to_float(x.num, x.den))
fraction_to_float(num::Integer, den::Integer) = num / den
widen(::Type{Rational{T}}) where {T} = Rational{widen(T)}

promote_rule(::Type{Rational{T}}, ::Type{S}) where {T<:Integer,S<:Integer} = Rational{promote_type(T, S)}
promote_rule(::Type{Rational{T}}, ::Type{Rational{S}}) where {T<:Integer,S<:Integer} = Rational{promote_type(T, S)}
promote_rule(::Type{Rational{T}}, ::Type{F}) where {T<:Integer,F<:AbstractFloat} = promote_type(T, F)

"`a // b` divides integers or fractions exactly."
//(a::Integer, b::Integer) = Rational(a, b)
//(a::Fraction, b::Fraction) = Rational(a) / Rational(b)

"`numerator(x)` is the upper part of a fraction in lowest terms."
numerator(x::Rational) = x.num
numerator(n::Integer) = n
numerator(z::Complex{<:Fraction}) = Complex(numerator(z.re * denominator(z)), numerator(z.im * denominator(z)))

"`denominator(x)` is the lower part of a fraction in lowest terms."
denominator(x::Rational) = x.den
denominator(n::Integer) = one(n)
denominator(z::Complex{<:Fraction}) = lcm(denominator(z.re), denominator(z.im))

+(x::Rational{T}, y::Rational{T}) where {T} = combine_fractions(checked_add, x, y)
-(x::Rational{T}, y::Rational{T}) where {T} = combine_fractions(checked_sub, x, y)
-(x::Rational{T}) where {T} = new_struct(Rational{T}, checked_neg(x.num), x.den)
-(x::Rational{Bool}) = -Rational{Int}(x)
*(x::Rational{T}, y::Rational{T}) where {T} = times_fraction(x, y.num, y.den)
/(x::Rational{T}, y::Rational{T}) where {T} = times_fraction(x, y.den, y.num)
inv(x::Rational{T}) where {T} = Rational{T}(x.den, x.num)
^(x::Rational, n::Integer) = n < 0 ? power_by_squaring(inv(x), -n) : power_by_squaring(x, n)
^(x::Real, y::Rational) = x^(y.num / y.den)
^(x::Float32, y::Rational) = x^Float32(y)
^(x::Irrational, y::Rational) = x^float(y)

function times_fraction(x::Rational{T}, num::Integer, den::Integer) where {T}
    # Cancelling first avoids an overflow that the result doesn't have.
    (a, d), (c, b) = divgcd(x.num, den), divgcd(num, x.den)
    (iszero(b) && iszero(c) || iszero(a) && iszero(d)) && throw(DivideError())
    return in_lowest_terms(T, checked_mul(isinf(x) ? flipsign(a, d) : a, c), checked_mul(b, d))
end

# For terms without a common divisor. Looking for one is most of the work on big integers.
function in_lowest_terms(::Type{T}, num::Integer, den::Integer) where {T}
    return T === BigInt ? new_struct(Rational{BigInt}, flipsign(num, den), abs(den)) : Rational{T}(num, den)
end

# Applies `op` to the numerators over the least common denominator.
function combine_fractions(op, x::Rational{T}, y::Rational{T}) where {T}
    isinf(x) && isinf(y) && return iszero(op(x.num, y.num)) ? throw(DivideError()) : x
    common = gcd(x.den, y.den)
    x_share, y_share = div(x.den, common), div(y.den, common)
    num, den = op(checked_mul(x.num, y_share), checked_mul(y.num, x_share)), checked_mul(x.den, y_share)
    # Only what the denominators have in common can divide a sum or a difference (Knuth, TAOCP 4.5.1).
    T === BigInt && op in (checked_add, checked_sub) || return Rational(num, den)
    divisor = gcd(num, common)
    return in_lowest_terms(T, div(num, divisor), div(den, divisor))
end

rem(x::Rational{T}, y::Rational{T}) where {T} = combine_fractions(rem, x, y)
mod(x::Rational{T}, y::Rational{T}) where {T} = combine_fractions(mod, x, y)
div(x::Rational{T}, y::Rational{T}) where {T} = trunc(T, x / y)
fld(x::Rational{T}, y::Rational{T}) where {T} = floor(T, x / y)
cld(x::Rational{T}, y::Rational{T}) where {T} = ceil(T, x / y)
gcd(x::Fraction, y::Fraction) = gcd(numerator(x), numerator(y)) // lcm(denominator(x), denominator(y))
lcm(x::Fraction, y::Fraction) = lcm(numerator(x), numerator(y)) // gcd(denominator(x), denominator(y))
gcd(x::Rational) = abs(x)
lcm(x::Rational) = abs(x)
ispow2(x::Rational) = ispow2(x.num) && ispow2(x.den)

function gcdx(x::Fraction, y::Fraction)
    divisor = gcd(x, y)
    T = typeof(divisor.num)
    (iszero(divisor) || isinf(divisor)) && return (divisor, T(isinf(x)), T(isinf(y)))
    _, u, v = gcdx(T(x / divisor), T(y / divisor))
    return (divisor, u, v)
end

function round(x::Rational{T}, mode::RoundingMode; keywords...) where {T}
    isempty(keywords) || return round(float(x), mode; keywords...)
    return isinf(x) ? x : Rational{T}(div(x.num, x.den, mode))
end
function round(::Type{T}, x::Rational, mode::RoundingMode = RoundNearest) where {T}
    return convert(T, isinf(x) && !(T <: Integer) ? x : div(x.num, x.den, mode))
end

==(x::Rational, y::Rational) = x.num == y.num && x.den == y.den
==(x::Rational, n::Integer) = isinteger(x) && x.num == n
==(n::Integer, x::Rational) = x == n
==(x::Rational, y::IEEEFloat) = !isnan(y) && compare_to_float(x, y) == 0
==(x::IEEEFloat, y::Rational) = y == x
<(x::Rational, y::Rational) = compare_fractions(x.num, x.den, y.num, y.den) < 0
<(x::Rational, y::IEEEFloat) = !isnan(y) && compare_to_float(x, y) < 0
<(x::IEEEFloat, y::Rational) = !isnan(x) && compare_to_float(y, x) > 0
<=(x::Rational, y::IEEEFloat) = !isnan(y) && compare_to_float(x, y) <= 0
<=(x::IEEEFloat, y::Rational) = !isnan(x) && compare_to_float(y, x) >= 0

# Compares `a/b` with `c/d` term by term of their continued fractions, which needs no larger integers.
function compare_fractions(a::Integer, b::Integer, c::Integer, d::Integer)
    (iszero(b) || iszero(d)) && return cmp(iszero(b) ? sign(a) : 0, iszero(d) ? sign(c) : 0)
    (left, left_rest), (right, right_rest) = fldmod(a, b), fldmod(c, d)
    left == right || return cmp(left, right)
    (iszero(left_rest) || iszero(right_rest)) && return cmp(left_rest, right_rest)
    return compare_fractions(d, right_rest, b, left_rest)
end

# Compares exactly, one binary digit after another.
function compare_to_float(x::Rational, y::IEEEFloat)
    isinf(x) && return isinf(y) && signbit(x) == signbit(y) ? 0 : Int(sign(x.num))
    signbit(x) && return y < 0 ? -compare_to_float(-x, -y) : -1
    whole, rest = divrem(x.num, x.den)
    whole == floor(y) || return whole < y ? -1 : 1
    fraction = y - floor(y)
    while !iszero(fraction)
        digit = rest >= x.den - rest
        digit == (fraction >= 0.5) || return digit ? 1 : -1
        rest = digit ? rest - (x.den - rest) : rest + rest
        fraction = 2fraction - digit
    end
    return iszero(rest) ? 0 : 1
end

function hash(x::Rational, h::UInt)
    isinteger(x) && return hash(x.num, h)
    return x == Float64(x) ? hash(Float64(x), h) : hash(x.den, hash(x.num, h))
end

isinteger(x::Rational) = isone(x.den)
isfinite(x::Rational) = !iszero(x.den)
iszero(x::Rational) = iszero(x.num)
signbit(x::Rational) = signbit(x.num)
typemax(::Type{Rational{T}}) where {T} = Rational{T}(1, 0)
typemin(::Type{Rational{T}}) where {T} = T <: Unsigned ? Rational{T}(0, 1) : Rational{T}(-1, 0)

"`rationalize([T,] x; tol = eps(x))` is the simplest fraction of integers of type `T` that lies within `tol` of `x`."
rationalize(x::Number; keywords...) = rationalize(Int, x; keywords...)
rationalize(::Type{T}, x::AbstractFloat, tol::Real) where {T<:Integer} = rationalize(T, x; tol)
function rationalize(::Type{T}, z::Complex; keywords...) where {T<:Integer}
    return Complex(rationalize(T, z.re; keywords...), rationalize(T, z.im; keywords...))
end
function rationalize(::Type{T}, x::Real; tol::Real = eps(float(x))) where {T<:Integer}
    check_tolerance(tol)
    target = Float64(x)
    isfinite(target) || return Rational{T}(target)
    target < 0 && return -rationalize(T, -target; tol)
    is_near(num, den) = abs(fma(target, Float64(den), -Float64(num))) <= tol * Float64(den)
    # Euclid's algorithm is exact on floats. Its quotients are the terms of the continued fraction.
    a, b = target, 1.0
    num, den, older_num, older_den = one(T), zero(T), zero(T), one(T)
    while !iszero(b)
        term = div(a, b)
        T === BigInt || max(term * num + older_num, term * den + older_den) <= typemax(T) || break
        if is_near(T(term) * num + older_num, T(term) * den + older_den)
            low, high = iszero(den) ? T(term) : one(T), T(term)
            while low < high
                middle = low + (high - low) >> 1
                is_near(middle * num + older_num, middle * den + older_den) ? (high = middle) : (low = middle + one(T))
            end
            return Rational{T}(high * num + older_num, high * den + older_den)
        end
        num, den, older_num, older_den = T(term) * num + older_num, T(term) * den + older_den, num, den
        a, b = b, rem(a, b)
    end
    return Rational{T}(num, den)
end

check_tolerance(tol::Real) = tol < 0 ? throw(ArgumentError("negative tolerance $tol")) : nothing

split_fraction(text::AbstractString) = split(text, occursin("//", text) ? "//" : "/"; limit = 2)

function parse(::Type{Rational{T}}, text::AbstractString) where {T<:Integer}
    parts = split_fraction(text)
    return Rational{T}(parse(T, parts[1]), length(parts) == 2 ? parse(T, parts[2]) : one(T))
end

function tryparse(::Type{Rational{T}}, text::AbstractString) where {T<:Integer}
    parts = split_fraction(text)
    num, den = tryparse(T, parts[1]), length(parts) == 2 ? tryparse(T, parts[2]) : one(T)
    return num === nothing || den === nothing ? nothing : Rational{T}(num, den)
end

function show(io::IO, x::Rational)
    show(io, x.num)
    print(io, "//")
    show(io, x.den)
end
show_element(io::IO, x::Rational, implied::Type{<:Rational}) = isinteger(x) ? show(io, x.num) : show(io, x)
