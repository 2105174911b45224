# Half-precision floats. Each operation is done in a wider float, which has bits enough to be rounded again.

export Float16, ComplexF16, Inf16, NaN16

"A float of 16 bits, with 11 bits of precision."
struct Float16 <: AbstractFloat
    bits::UInt16
    Float16(x::Float64) = new(nearest_half_bits(untracked(Float16, x)))
end

"Another name for `Complex{Float16}`."
const ComplexF16 = Complex{Float16}

half_float(bits::UInt16) = new_struct(Float16, bits)
float_bits(x::Float16) = x.bits

"Positive infinity as a `Float16`."
const Inf16 = half_float(0x7c00)
"The `Float16` that is not a number."
const NaN16 = half_float(0x7e00)

function nearest_half_bits(x::Float64)
    sign_bit = signbit(x) ? 0x8000 : 0x0000
    isnan(x) && return sign_bit | 0x7e00 | (float_bits(x) >> 42) % UInt16 & 0x03ff
    abs(x) >= 65520 && return sign_bit | 0x7c00
    power = max((float_bits(abs(x)) >> 52) % Int - 1023, -14)
    # The leading bit of the significand carries into the exponent.
    return sign_bit | ((power + 14) << 10 + round(Int, abs(x) * power_of_two(10 - power))) % UInt16
end

power_of_two(n::Int) = bitcast(Float64, (n + 1023) << 52)

function Float64(x::Float16)
    biased, fraction = Int(x.bits >> 10 & 0x1f), Int(x.bits & 0x03ff)
    magnitude = if biased == 31
        bitcast(Float64, float_bits(Inf) | fraction << 42)
    else
        biased == 0 ? fraction * 0x1p-24 : (fraction + 1024) * power_of_two(biased - 25)
    end
    return signbit(x) ? -magnitude : magnitude
end

Float32(x::Float16) = Float32(Float64(x))
Float16(x::Union{Bool,BitInteger,Float32,BigInt,Rational,Irrational,AbstractChar}) = Float16(Float64(x))
(::Type{T})(x::Float16) where {T<:Union{Bool,BitInteger,BigInt}} = whole_value(T, x)
unsafe_trunc(T::Type{<:BitInteger}, x::Float16) = unsafe_trunc(T, Float32(x))
widen(::Type{Float16}) = Float32

promote_rule(::Type{Float16}, ::Type{T}) where {T<:Union{BitInteger,IEEEFloat}} = T <: Integer ? Float16 : T

+(x::Float16, y::Float16) = Float16(Float64(x) + Float64(y))
-(x::Float16, y::Float16) = Float16(Float64(x) - Float64(y))
*(x::Float16, y::Float16) = Float16(Float64(x) * Float64(y))
/(x::Float16, y::Float16) = Float16(Float64(x) / Float64(y))
-(x::Float16) = half_float(xor(x.bits, 0x8000))
^(x::Float16, y::Float16) = Float16(Float32(x)^Float32(y))
^(x::Float16, n::Integer) = Float16(Float32(x)^n)
^(x::Float16, y::Rational) = x^Float16(y)
fma(x::Float16, y::Float16, z::Float16) = Float16(fma(Float64(x), Float64(y), Float64(z)))
muladd(x::Float16, y::Float16, z::Float16) = Float16(muladd(Float32(x), Float32(y), Float32(z)))
rem(x::Float16, y::Float16) = Float16(rem(Float32(x), Float32(y)))
div(x::Float16, y::Float16) = Float16(div(Float32(x), Float32(y)))
fld(x::Float16, y::Float16) = Float16(fld(Float32(x), Float32(y)))
cld(x::Float16, y::Float16) = Float16(cld(Float32(x), Float32(y)))
ldexp(x::Float16, n::Integer) = Float16(ldexp(Float64(x), n))
round(x::Float16, mode::RoundingMode; keywords...) = Float16(round(Float32(x), mode; keywords...))

via_float(f, x::Float16) = Float16(f(Float32(x)))
like(::Float16, result::Float64) = Float16(result)
atan(y::Float16, x::Float16) = Float16(atan(Float32(y), Float32(x)))
hypot(x::Float16, y::Float16) = Float16(hypot(Float32(x), Float32(y)))

signbit(x::Float16) = x.bits >= 0x8000
isnan(x::Float16) = x.bits & 0x7fff > 0x7c00
isfinite(x::Float16) = x.bits & 0x7fff < 0x7c00
iszero(x::Float16) = x.bits & 0x7fff == 0x0000
isinteger(x::Float16) = isinteger(Float64(x))
issubnormal(x::Float16) = 0x0000 < x.bits & 0x7fff < 0x0400
exponent(x::Float16) = exponent(Float64(x))
hash(x::Float16, h::UInt) = hash(Float64(x), h)

precision(::Type{Float16}; base::Integer = 2) = digits_in_bits(11, base)
floatmin(::Type{Float16}) = half_float(0x0400)
floatmax(::Type{Float16}) = half_float(0x7bff)
maxintfloat(::Type{Float16}) = Float16(2048)
eps(::Type{Float16}) = half_float(0x1400)
eps(x::Float16) = isfinite(x) ? ldexp(eps(Float16), exponent(max(abs(x), floatmin(Float16)))) : NaN16

function nextfloat(x::Float16, n::Integer = 1)
    isnan(x) && return x
    place = clamp(flipsign(Int128(x.bits & 0x7fff), x) + n, -Int(Inf16.bits), Int(Inf16.bits))
    return flipsign(half_float(abs(place) % UInt16), iszero(place) ? x : place)
end

bitstring(x::Float16) = bitstring(x.bits)
bswap(x::Float16) = half_float(bswap(x.bits))
write(io::IO, x::Float16) = write(io, x.bits)
read(io::IO, ::Type{Float16}) = half_float(read(io, UInt16))

function tryparse(::Type{Float16}, text::AbstractString)
    wide = tryparse(Float32, text)
    return wide === nothing ? nothing : Float16(wide)
end

# The number with the fewest decimal digits that rounds to `x`.
function shortest_decimal(x::Float16)
    # Above a power of two the floats lie further apart, so a decimal that is not the nearest may still do.
    for sigdigits in 1:4, mode in (RoundNearest, RoundFromZero)
        decimal = round(Float64(x), mode; sigdigits)
        Float16(decimal) === x && return decimal
    end
    return round(Float64(x); sigdigits = 5)
end

function half_text(x::Float16)
    isfinite(x) || return string(Float64(x))
    decimal = shortest_decimal(x)
    abs(decimal) < 1000 && return string(decimal)
    digits = string(round(Int, 10abs(decimal)))
    return string(signbit(x) ? "-" : "", with_point(digits, 1), 'e', ncodeunits(digits) - 2)
end

print(io::IO, x::Float16) = print(io, half_text(x))
show_element(io::IO, x::Float16, ::Type{Float16}) = print(io, x)
function show(io::IO, x::Float16)
    is_compact(io) && return print(io, x)
    return isfinite(x) ? print(io, "Float16(", x, ')') : print(io, x, "16")
end
