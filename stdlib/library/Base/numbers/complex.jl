# Complex numbers, over any type of real number.

export Complex, ComplexF32, ComplexF64, im, complex, reim, angle, cis, cispi

"`Complex(a, b)` is the number `a + b * im`."
struct Complex{T<:Real} <: Number
    re::T
    im::T
end

"Another name for `Complex{Float32}`."
const ComplexF32 = Complex{Float32}
"Another name for `Complex{Float64}`."
const ComplexF64 = Complex{Float64}

"The imaginary unit."
const im = Complex(false, true)

Complex(re::Real, im::Real) = Complex(promote(re, im)...)
Complex(x::Real) = Complex(x, zero(x))
Complex(z::Complex) = z
Complex{T}(x::Real) where {T<:Real} = Complex{T}(x, zero(T))
Complex{T}(z::Complex{T}) where {T<:Real} = z
Complex{T}(z::Complex) where {T<:Real} = Complex{T}(z.re, z.im)
(::Type{T})(z::Complex) where {T<:Real} = isreal(z) ? T(z.re) : throw(InexactError(nameof(T), T, z))

"""
`complex(a, [b])` makes a complex number, or the complex type that goes with a real one.

Example:

    complex(1, 2)  # => 1 + 2im
"""
complex(parts::Number...) = Complex(parts...)
complex(::Type{T}) where {T<:Number} = Complex{real(T)}

promote_rule(::Type{Complex{T}}, ::Type{S}) where {T<:Real,S<:Real} = Complex{promote_type(T, S)}
promote_rule(::Type{Complex{T}}, ::Type{Complex{S}}) where {T<:Real,S<:Real} = Complex{promote_type(T, S)}

real(z::Complex) = z.re
real(C::Type{<:Complex}) = fieldtype(C, 1)
imag(z::Complex) = z.im
conj(z::Complex) = Complex(z.re, @shown -z.im)
float(z::Complex) = Complex(float(z.re), float(z.im))
float(::Type{Complex{T}}) where {T} = Complex{float(T)}
widen(::Type{Complex{T}}) where {T} = Complex{widen(T)}

"`reim(z)` is `(real(z), imag(z))`."
reim(z::Number) = (real(z), imag(z))

isreal(z::Complex) = iszero(z.im)
iseven(z::Complex) = isreal(z) && iseven(z.re)
isodd(z::Complex) = isreal(z) && isodd(z.re)
ispow2(z::Complex) = isreal(z) && ispow2(z.re)
isinteger(z::Complex) = isreal(z) && isinteger(z.re)
isfinite(z::Complex) = isfinite(z.re) && isfinite(z.im)
isnan(z::Complex) = isnan(z.re) || isnan(z.im)
isinf(z::Complex) = isinf(z.re) || isinf(z.im)

==(z::Complex, w::Complex) = z.re == w.re && z.im == w.im
==(z::Complex, x::Real) = isreal(z) && z.re == x
==(x::Real, z::Complex) = z == x
isequal(z::Complex, w::Union{Real,Complex}) = isequal(z.re, real(w)) && isequal(z.im, imag(w))
isequal(x::Real, z::Complex) = isequal(z, x)
hash(z::Complex, h::UInt) = isequal(z.im, 0) ? hash(z.re, h) : hash(z.im, hash(z.re, h))

+(z::Complex{Bool}) = Complex{Int}(z)
+(z::Complex, w::Complex) = Complex(@shown(z.re + w.re), @shown(z.im + w.im))
+(z::Complex, x::Real) = Complex(@shown(z.re + x), z.im)
+(x::Real, z::Complex) = Complex(@shown(x + z.re), z.im)
-(z::Complex) = Complex(@shown(-z.re), @shown(-z.im))
-(z::Complex, w::Complex) = Complex(@shown(z.re - w.re), @shown(z.im - w.im))
-(z::Complex, x::Real) = Complex(@shown(z.re - x), z.im)
function -(x::Real, z::Complex)
    re = @shown x - z.re
    return Complex(re, @shown -oftype(re, z.im))
end
*(z::Complex, w::Complex) = Complex(@shown(z.re * w.re - z.im * w.im), @shown(z.re * w.im + z.im * w.re))
*(z::Complex, x::Real) = Complex(@shown(z.re * x), @shown(z.im * x))
*(x::Real, z::Complex) = Complex(@shown(x * z.re), @shown(x * z.im))
/(z::Complex, x::Real) = Complex(@shown(z.re / x), @shown(z.im / x))
/(x::Real, z::Complex) = x * inv(convert(promote_type(typeof(x), typeof(z)), z))
/(x::Rational, z::Complex{<:Integer}) = x // z

function /(z::Complex, w::Complex)
    a, b, c, d = promote(z.re, z.im, w.re, w.im)
    isinf(w) && isfinite(z) && return Complex(zero(c) * sign(a) * sign(c), -zero(c) * sign(b) * sign(d))
    # Dividing by the larger part first avoids overflow.
    abs(c) >= abs(d) && return Complex(smith_quotient(a, b, c, d)...)
    re, negated_im = smith_quotient(b, a, d, c)
    return Complex(re, @shown -negated_im)
end

# The parts of `(a + b * im) / (c + d * im)` by Smith's method, where `d` is no larger than `c`.
function smith_quotient(a::Real, b::Real, c::Real, d::Real)
    ratio = @shown d / c
    scale = @shown c + d * ratio
    return (@shown((a + b * ratio) / scale), @shown((b - a * ratio) / scale))
end

# As Baudin and Smith improve it in "A Robust Complex Division in Scilab", nothing overflows or underflows early.
function smith_quotient(a::Float64, b::Float64, c::Float64, d::Float64)
    up, down = safe_scale(max(abs(a), abs(b))), safe_scale(abs(c))
    up == down == 1 && return robust_quotient(a, b, c, d)
    return robust_quotient(a * up, b * up, c * down, d * down) .* (down / up)
end

safe_scale(size::Float64) = size >= 0x1p1023 ? 0.5 : size <= 0x1p-969 ? 0x1p105 : 1.0

function robust_quotient(a::Float64, b::Float64, c::Float64, d::Float64)
    ratio = @shown d / c
    factor = @shown 1 / (c + d * ratio)
    function part(x, y)
        iszero(ratio) && return @shown (x + d * (y / c)) * factor
        share = @shown y * ratio
        return iszero(share) ? @shown(x * factor + (y * factor) * ratio) : @shown((x + share) * factor)
    end
    return (part(a, b), part(b, @shown -a))
end

function inv(z::Complex)
    w = z.re isa Integer ? float(z) : z
    isinf(w) && return Complex(copysign(zero(w.re), w.re), flipsign(-zero(w.im), w.im))
    size = abs2(w)
    return size isa AbstractFloat && !(floatmin(size) < size < floatmax(size)) ? one(w) / w : conj(w) / size
end

//(z::Complex, x::Real) = Complex(z.re // x, z.im // x)
//(x::Number, z::Complex) = (x * conj(z)) // abs2(z)

flipsign(z::Complex, y::Real) = signbit(y) ? -z : z
abs(z::Complex) = hypot(z.re, z.im)
abs2(z::Complex) = @shown z.re * z.re + z.im * z.im

function round(z::Complex, real_mode::RoundingMode, imaginary_mode::RoundingMode = real_mode; keywords...)
    return Complex(round(z.re, real_mode; keywords...), round(z.im, imaginary_mode; keywords...))
end

"`angle(z)` is the direction of a number from zero, in radians."
angle(z::Number) = atan(imag(z), real(z))

"`cis(x)` is `exp(im * x)`."
cis(x::Real) = Complex(cos(x), sin(x))
cis(z::Complex) = exp(im * z)

"`cispi(x)` is `cis(pi * x)`, and more accurate."
cispi(x::Real) = Complex(cospi(x), sinpi(x))
cispi(z::Complex) = exp(-(pi * z.im)) * cispi(z.re)

function tryparse(::Type{Complex{T}}, text::AbstractString) where {T<:Real}
    body = strip(text)
    unit = findfirst(suffix -> endswith(body, suffix), ("im", "i", "j"))
    real_text, imaginary_text = unit === nothing ? (body, "0") : split_complex(chop(body; tail = unit == 1 ? 2 : 1))
    re, im = tryparse(T, real_text), tryparse(T, imaginary_text)
    return re === nothing || im === nothing ? nothing : Complex{T}(re, im)
end

# The parts meet at the first sign that starts neither the text nor an exponent. The second may have a sign of its own.
function split_complex(text::AbstractString)
    for i in findall(in(('+', '-')), text)
        (i == 1 || text[prevind(text, i)] in "eE") && continue
        rest = lstrip(text[i+1:end])
        negative = (text[i] == '-') != startswith(rest, '-')
        return (text[1:prevind(text, i)], (negative ? "-" : "") * chopprefix(rest, r"[+-](?![+-])"))
    end
    return ("0", text)
end

function show(io::IO, z::Complex)
    show(io, z.re)
    negative = signbit(z.im) && !isnan(z.im)
    operator = negative ? '-' : '+'
    is_compact(io) ? print(io, operator) : print(io, ' ', operator, ' ')
    # The least integer of a type has no opposite.
    print(io, replace(repr(z.im; context = io), '-' => ""; count = Int(negative)))
    reads_as_factor = z.im isa Integer || z.im isa AbstractFloat && isfinite(z.im)
    print(io, reads_as_factor ? "im" : "*im")
end
show(io::IO, z::Complex{Bool}) = z === im ? print(io, "im") : print(io, "Complex(", z.re, ',', z.im, ')')
