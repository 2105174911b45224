# Divisors, modular arithmetic, counting and digits.

export gcd, lcm, gcdx, invmod, powermod, isqrt, factorial, binomial, ispow2, nextpow, prevpow, nextprod
export ndigits, digits, digits!

# Signs don't matter to divisors, so they go where the common type has no room for them.
function promote_divisors(a::Integer, b::Integer)
    T = promote_type(typeof(a), typeof(b))
    return T <: Unsigned ? (T(magnitude_of(a)), T(magnitude_of(b))) : promote(a, b)
end

promote_others(f, a::Real, b::Real) = typeof(a) === typeof(b) ? throw(MethodError(f, (a, b))) : promote(a, b)

"""
`gcd(xs...)` is the greatest common divisor. It also takes an array.

Example:

    gcd(12, 18)  # => 6
"""
function gcd(a::Integer, b::Integer)
    x, y = promote_divisors(a, b)
    while !iszero(y)
        x, y = y, rem(x, y)
    end
    return checked_abs(x)
end
gcd(a::Integer) = checked_abs(a)
gcd(a::Real, b::Real) = gcd(promote_others(gcd, a, b)...)
gcd(a::Real, b::Real, c::Real, others::Real...) = fold_arguments(gcd, gcd(gcd(a, b), c), others)
gcd(xs::AbstractArray{<:Real}) = foldl(gcd, xs; init = zero(eltype(xs)))

"""
`lcm(xs...)` is the least common multiple. It also takes an array.

Example:

    lcm(4, 6)  # => 12
"""
function lcm(a::Integer, b::Integer)
    x, y = promote_divisors(a, b)
    return iszero(x) || iszero(y) ? zero(x) : checked_abs(checked_mul(x, div(y, gcd(x, y))))
end
lcm(a::Integer) = checked_abs(a)
lcm(a::Real, b::Real) = lcm(promote_others(lcm, a, b)...)
lcm(a::Real, b::Real, c::Real, others::Real...) = fold_arguments(lcm, lcm(lcm(a, b), c), others)
function lcm(xs::AbstractArray{T}) where {T<:Real}
    isempty(xs) && T <: Rational && throw(ArgumentError("lcm has no identity for $T"))
    return isempty(xs) ? one(T) : abs(foldl(lcm, xs))
end

"`gcdx(a, b)` is `(d, u, v)`, where `d` is `gcd(a, b)` and equals `u * a + v * b`."
function gcdx(a::Integer, b::Integer)
    x, y = promote_divisors(a, b)
    iszero(x) && iszero(y) && return (x, x, x)
    u, next_u, v, next_v = one(x), zero(x), zero(x), one(x)
    while !iszero(y)
        quotient = div(x, y)
        x, y = y, x - quotient * y
        u, next_u = next_u, u - quotient * next_u
        v, next_v = next_v, v - quotient * next_v
    end
    x isa Unsigned && return (x, flipsign(u, a), flipsign(v, b))
    return signbit(x) ? (-x, -u, -v) : (x, u, v)
end
gcdx(a::Real, b::Real) = gcdx(promote_others(gcdx, a, b)...)
gcdx(a::Real) = (gcd(a), sign(numerator(a)))
function gcdx(a::Real, b::Real, c::Real, others::Real...)
    shared, u, v = gcdx(a, b)
    divisor, scale, factors... = gcdx(shared, c, others...)
    return (divisor, u * scale, v * scale, factors...)
end

"`invmod(n, m)` is the `x` for which `mod(n * x, m)` is `mod(1, m)`. For a type `m`, the product wraps around to 1."
function invmod(n::Integer, m::Integer)
    iszero(m) && throw(DomainError(m, "`m` must not be 0."))
    # The steps need room for either sign of the modulus.
    is_cramped = m isa Unsigned || signbit(abs(m))
    divisor, inverse, _ = is_cramped ? gcdx(signed(widen(mod(n, m))), signed(widen(m))) : gcdx(mod(n, m), m)
    isone(divisor) || throw(DomainError((n, m), "Greatest common divisor is $divisor."))
    return oftype(mod(n, m), mod(inverse, m))
end
invmod(n::BitInteger) = invmod(n, typeof(n))
function invmod(n::BitInteger, ::Type{T}) where {T<:BitInteger}
    isodd(n) || throw(DomainError(n, "Argument must be odd."))
    # An odd number is its own inverse in the lowest three bits, and each step of Newton's method doubles them.
    wrapped = inverse = n % T
    while !isone(wrapped * inverse)
        inverse *= T(2) - wrapped * inverse
    end
    return inverse
end

"`powermod(x, n, m)` is `mod(x^n, m)`, without overflow."
function powermod(x::Integer, n::Integer, m::Integer)
    factor = oftype(m, n < 0 ? invmod(x, m) : mod(x, m))
    result = mod(one(m), m)
    while !iszero(n)
        isodd(n) && (result = multiply_modulo(result, factor, m))
        factor = multiply_modulo(factor, factor, m)
        n = div(n, oftype(n, 2))
    end
    return result
end

multiply_modulo(x::Integer, y::Integer, m::Integer) = mod(x * y, m)
function multiply_modulo(x::T, y::T, m::T) where {T<:BitInteger}
    mul_overflows(x, y) || return mod(x * y, m)
    return mod(widemul(x, y), m) % T
end

"`isqrt(n)` is the greatest integer whose square is at most `n`."
function isqrt(n::T) where {T<:BitInteger}
    root = trunc(T, sqrt(n))
    iszero(root) && return root
    # The float is near. One step of Newton's method leaves at most one too much.
    root = (root + div(n, root)) >> 1
    return root > div(n, root) ? root - one(T) : root
end
isqrt(x::Bool) = x

"""
`factorial(n)` is the product of the integers from 1 to `n`. It throws `OverflowError` if that doesn't fit.

Example:

    factorial(5)  # => 120
"""
factorial(::Bool) = true
function factorial(n::Integer)
    n < 0 && throw(DomainError(n, "`n` must not be negative."))
    n isa BigInt && return product_of_range(one(n), n)
    result = one(n isa BitInteger && bit_width(n) < 64 ? Int : typeof(n))
    for factor in oftype(result, 2):oftype(result, n)
        result isa BitInteger && mul_overflows(result, factor) && throw(OverflowError("factorial($n) overflows"))
        result *= factor
    end
    return result
end

"""
`binomial(n, k)` is the number of ways to choose `k` of `n` things.

Example:

    binomial(5, 2)  # => 10
"""
function binomial(n::Integer, k::Integer)
    typeof(n) === typeof(k) || return binomial(promote(n, k)...)
    k < 0 && return zero(n)
    n < 0 && return isodd(k) ? -binomial(k - n - one(n), k) : binomial(k - n - one(n), k)
    k > n && return zero(n)
    min(k, n - k) > typemax(Int) && throw(OverflowError("binomial($n, $k) overflows"))
    result = one(n)
    for i in one(n):min(k, n - k)
        # Dividing first keeps each step within the size of its result.
        shared = gcd(result, i)
        result = checked_mul(div(result, shared), div(n - i + one(n), div(i, shared)))
    end
    return result
end
function binomial(x::Number, k::Integer)
    result = oftype(x / one(k), k >= 0)
    for i in 1:k
        result = result * (x - (i - 1)) / i
    end
    return result
end

"`ispow2(x)` says whether `x` is a power of two."
ispow2(n::Integer) = n > 0 && count_ones(n) == 1
ispow2(x::AbstractFloat) = frexp(x)[1] == 0.5

"`nextpow(a, x)` is the least power of `a` that is at least `x`."
function nextpow(a::Real, x::Real)
    x > 0 || throw(DomainError(x, "`x` must be positive."))
    a > 1 || throw(DomainError(a, "`a` must be greater than 1."))
    base = base_of_powers(a, x)
    power = one(base)
    while power < x
        power = power isa Integer ? checked_mul(power, base) : power * base
    end
    return power
end

"`prevpow(a, x)` is the greatest power of `a` that is at most `x`."
function prevpow(a::Real, x::Real)
    (x >= 1 && isfinite(x)) || throw(DomainError(x, "`x` must be finite and at least 1."))
    a > 1 || throw(DomainError(a, "`a` must be greater than 1."))
    base = base_of_powers(a, x)
    power = one(base)
    while !(power isa BitInteger && mul_overflows(power, base)) && power * base <= x
        power *= base
    end
    return power
end

# A power of two has the type of the integer that it is near.
function base_of_powers(a::Real, x::Real)
    a == 2 && x isa Union{BitInteger,BigInt} && return oftype(x, 2)
    a isa BitInteger && x > typemax(a) && throw(DomainError(x, "`x` is beyond the range of the type of the base."))
    return a
end

"""
`ndigits(n; base = 10, pad = 1)` is the number of digits of `n`, and at least `pad`.

Example:

    ndigits(1000)  # => 4
"""
ndigits(n::Integer; base::Integer = 10, pad::Integer = 1) = max(count_digits(n, base), Int(pad))

function count_digits(n::Integer, base::Integer)
    -1 <= base <= 1 && throw(no_base(base))
    n isa Unsigned && base < 0 && return count_digits(big(n), base)
    count, rest = 0, div(n, one(base))
    while !iszero(rest)
        rest = split_off_digit(rest, base)[1]
        count += 1
    end
    return count
end

# In a negative base, no digit is negative, but what is left may be.
function split_off_digit(n::Integer, base::Integer)
    base >= 2 && return divrem(n, base)
    base <= -2 || throw(no_base(base))
    return (cld(n, base), mod(n, -base))
end

no_base(base::Integer) = DomainError(base, "`base` must be at least 2 or at most -2.")

"""
`digits([T,] n; base = 10, pad = 1)` is a vector of the digits of `n`, least significant first.

Example:

    digits(123)  # => [3, 2, 1]
    digits(6; base = 2)  # => [0, 1, 1]
"""
digits(n::Integer; base::Integer = 10, pad::Integer = 1) = digits(typeof(base), n; base, pad)
function digits(::Type{T}, n::Integer; base::Integer = 10, pad::Integer = 1) where {T<:Integer}
    return digits!(zeros(T, ndigits(n; base, pad)), n; base)
end

"`digits!(v, n; base = 10)` fills `v` with the digits of `n`, least significant first."
digits!(v::AbstractArray{<:Integer,1}, n::Integer; base::Integer = 10) = divide_into_digits!(v, n, base)

function divide_into_digits!(v::AbstractArray{<:Integer,1}, n::Integer, base::Integer)
    n isa Unsigned && base < 0 && return divide_into_digits!(v, big(n), base)
    rest = div(n, one(base))
    for i in eachindex(v)
        rest, v[i] = split_off_digit(rest, base)
    end
    return v
end

"`nextprod(factors, n)` is the least product of powers of the factors that is at least `n`."
function nextprod(factors::Union{Tuple,AbstractArray}, n::Real)
    n <= 1 && return 1
    n > typemax(Int) && throw(ArgumentError("no product of `Int`s is at least $n"))
    best, power = nextpow(first(factors), n), 1
    while length(factors) > 1 && power < best
        best = min(best, power * nextprod(factors[2:end], cld(n, power)))
        power *= first(factors)
    end
    return best
end
