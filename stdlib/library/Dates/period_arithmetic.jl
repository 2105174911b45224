# Arithmetic, comparison and hashing of single periods.

zero(::Union{P,Type{P}}) where {P<:Period} = P(0)
one(::Union{P,Type{P}}) where {P<:Period} = 1
oneunit(::Union{P,Type{P}}) where {P<:Period} = P(1)
typemin(::Type{P}) where {P<:Period} = P(typemin(Int64))
typemax(::Type{P}) where {P<:Period} = P(typemax(Int64))
isfinite(::Union{P,Type{P}}) where {P<:Period} = true
iszero(period::Period) = iszero(value(period))
sign(period::Period) = sign(value(period))
signbit(period::Period) = signbit(value(period))
abs(period::P) where {P<:Period} = P(abs(value(period)))

+(x::AbstractTime) = x
-(period::P) where {P<:Period} = P(-value(period))
+(a::P, b::P) where {P<:Period} = P(value(a) + value(b))
-(a::P, b::P) where {P<:Period} = P(value(a) - value(b))

*(period::P, x::Real) where {P<:Period} = P(value(period) * x)
*(x::Real, period::Period) = period * x
*(a::AbstractArray, period::Period) = a .* period
*(period::Period, a::AbstractArray) = period .* a

/(a::Period, b::Period) = /(common_values(a, b)...)
/(period::P, x::Real) where {P<:Period} = P(value(period) / x)
/(a::AbstractArray{<:Period}, period::Period) = a ./ period

div(a::Period, b::Period, mode::RoundingMode = RoundToZero) = div(common_values(a, b)..., mode)
div(period::P, x::Real, mode::RoundingMode = RoundToZero) where {P<:Period} = P(div(value(period), Int64(x), mode))
fld(a::Period, b::Union{Period,Real}) = div(a, b, RoundDown)
cld(a::Period, b::Union{Period,Real}) = div(a, b, RoundUp)

rem(a::Period, b::Period) = in_common_unit(rem, a, b)
mod(a::Period, b::Period) = in_common_unit(mod, a, b)
gcd(a::Period, b::Period) = in_common_unit(gcd, a, b)
lcm(a::Period, b::Period) = in_common_unit(lcm, a, b)
rem(period::P, x::Real) where {P<:Period} = P(rem(value(period), Int64(x)))
mod(period::P, x::Real) where {P<:Period} = P(mod(value(period), Int64(x)))

function gcdx(a::P, b::P) where {P<:Period}
    divisor, u, v = gcdx(value(a), value(b))
    return P(divisor), u, v
end

function common_values(a::Period, b::Period)
    x, y = promote(a, b)
    return value(x), value(y)
end

function in_common_unit(op, a::Period, b::Period)
    x, y = promote(a, b)
    return typeof(x)(op(value(x), value(y)))
end

function ==(a::Period, b::Period)
    typeof(a) === typeof(b) && return value(a) == value(b)
    is_incomparable(a, b) && return iszero(a) && iszero(b)
    return ==(common_values(a, b)...)
end

function isless(a::Period, b::Period)
    is_incomparable(a, b) && throw(MethodError(isless, (a, b)))
    return isless(common_values(a, b)...)
end

# A month is no fixed number of days.
is_incomparable(a::Period, b::Period) =
    a isa FixedPeriod && b isa OtherPeriod || a isa OtherPeriod && b isa FixedPeriod

# Equal periods hash alike whatever their units, and every zero is equal to every other.
function hash(period::Union{FixedPeriod,OtherPeriod}, h::UInt)
    kind = period isa OtherPeriod && !iszero(period) ? 0x6d6f6e746873 : 0x6e616e6f73
    return hash(value(period) * unit_size(typeof(period)), h + kind)
end

Base.min(x::AbstractTime) = x
Base.max(x::AbstractTime) = x
Base.minmax(x::AbstractTime) = (x, x)

+(::AbstractTime, ::Missing) = missing
+(::Missing, ::AbstractTime) = missing
-(::AbstractTime, ::Missing) = missing
-(::Missing, ::AbstractTime) = missing
