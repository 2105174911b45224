# Ranges given by a length, among them those of floats, and arithmetic on whole ranges.
#
# `0:0.1:1` must hold 0.3 and not 3 * 0.1. So where the ends and the step are roundings of simple fractions, the range
# is made of those fractions, held to twice the precision of a float.

export StepRangeLen, LinRange, logrange

# The unevaluated sum of a float and its rounding error.
struct TwicePrecision{T}
    hi::T
    lo::T
end

function exact_sum(a::Float64, b::Float64)
    total = a + b
    share = total - a
    return TwicePrecision(total, isfinite(total) ? (a - (total - share)) + (b - share) : 0.0)
end

exact_product(a::Float64, b::Float64) = TwicePrecision(a * b, isfinite(a * b) ? fma(a, b, -(a * b)) : 0.0)

extended(x::Real) = TwicePrecision(Float64(x), 0.0)
rounded(x) = x
rounded(x::TwicePrecision) = iszero(x.lo) ? x.hi : x.hi + x.lo

function +(a::TwicePrecision, b::TwicePrecision)
    leading = exact_sum(a.hi, b.hi)
    return exact_sum(leading.hi, leading.lo + (a.lo + b.lo))
end
+(a::TwicePrecision, x::Real) = a + extended(x)
-(a::TwicePrecision) = TwicePrecision(-a.hi, -a.lo)

function *(a::TwicePrecision, x::Real)
    leading = exact_product(a.hi, Float64(x))
    return exact_sum(leading.hi, leading.lo + a.lo * x)
end

function /(a::TwicePrecision, x::Real)
    quotient = a.hi / x
    isfinite(quotient) || return extended(quotient)
    return exact_sum(quotient, rounded(a + -exact_product(quotient, Float64(x))) / x)
end

"A range of `len` values, `step` apart, of which the one at index `offset` is `ref`."
struct StepRangeLen{T,R,S,L<:Integer} <: AbstractRange{T}
    ref::R
    step::S
    len::L
    offset::L
end

StepRangeLen{T}(ref::R, step::S, len::Integer, offset::Integer = 1) where {T,R,S} =
    StepRangeLen{T,R,S,Int}(ref, step, checked_count(len), offset)
StepRangeLen(ref, step, len::Integer, offset::Integer = 1) =
    StepRangeLen{typeof(rounded(ref + step * 0))}(ref, step, len, offset)

"`len` evenly spaced values from `start` to `stop`, without the care that `range` takes over rounding."
struct LinRange{T,L<:Integer} <: AbstractRange{T}
    start::T
    stop::T
    len::L

    LinRange{T,L}(start, stop, len) where {T,L<:Integer} = new{T,L}(start, stop, len)
end

function LinRange{T}(start, stop, len::Integer) where {T}
    check_ends(start, stop, len)
    return LinRange{T,Int}(start, stop, checked_count(len))
end
LinRange(start, stop, len::Integer) = LinRange{typeof((stop - start) / 1)}(start, stop, len)

check_ends(start, stop, len::Integer) =
    len == 1 && start != stop && throw(ArgumentError("a range of one value cannot run from $start to $stop"))

const CountedRange = Union{StepRangeLen,LinRange}

length(r::CountedRange) = r.len
first(r::CountedRange) = value_at(r, 1)
last(r::CountedRange) = value_at(r, r.len)
iterate(r::CountedRange, done::Int = 0) = done < r.len ? (value_at(r, done + 1), done + 1) : nothing

step(r::StepRangeLen{T}) where {T} = T <: AbstractFloat ? T(rounded(r.step)) : r.step
step(r::LinRange) = (r.stop - r.start) / max(r.len - 1, 1)

value_at(r::StepRangeLen{T}, i::Integer) where {T} = convert(T, rounded(reference_at(r, i)))

reference_at(r::StepRangeLen, i::Integer) = i == r.offset ? r.ref : r.ref + multiple(r.step, i - r.offset)

# A step that needs no correction is taken literally, with the rounding of a plain product.
multiple(step, n::Integer) = step * n
multiple(step::TwicePrecision, n::Integer) = iszero(step.lo) ? extended(step.hi * n) : step * n

function value_at(r::LinRange{T}, i::Integer) where {T}
    share = (i - 1) / max(r.len - 1, 1)
    return convert(T, (1 - share) * r.start + share * r.stop)
end

function subrange(r::StepRangeLen{T}, picks::OrdinalRange) where {T}
    offset = index_nearest(1 + (r.offset - first(picks)) / step(picks), length(picks))
    return StepRangeLen{T}(reference_at(r, value_at(picks, offset)), r.step * step(picks), length(picks), offset)
end
subrange(r::LinRange{T}, picks::OrdinalRange) where {T} =
    LinRange{T}(value_at(r, first(picks)), value_at(r, last(picks)), length(picks))

index_nearest(position::Real, n::Int) = position > 1 ? round(Int, min(position, max(n, 1))) : 1

reverse(r::CountedRange) = subrange(r, length(r):-1:1)

function in(x::Real, r::CountedRange)
    isempty(r) && return false
    return x == (iszero(step(r)) ? first(r) : r[index_nearest(1 + (x - first(r)) / step(r), length(r))])
end

show(io::IO, r::LinRange{T}) where {T} =
    print(io, "LinRange{", T, "}(", repr(r.start), ", ", repr(r.stop), ", ", r.len, ")")

# The numerator and the denominator of a fraction of small integers that rounds to `x`. The denominator is 0 if the
# continued fraction of `x` yields none.
@primitive function simple_fraction(x::T) where {T<:AbstractFloat}
    limit = T === Float64 ? 1 << 24 : 1 << 11
    numerator, denominator, earlier_numerator, earlier_denominator = 1, 0, 0, 1
    remainder = x
    while abs(remainder) <= limit
        whole = trunc(Int, remainder)
        numerator, earlier_numerator = whole * numerator + earlier_numerator, numerator
        denominator, earlier_denominator = whole * denominator + earlier_denominator, denominator
        max(abs(numerator), abs(denominator)) <= limit || break
        T(numerator) / T(denominator) == x && return numerator * sign(denominator), abs(denominator)
        remainder = inv(remainder - whole)
    end
    return 0, 0
end

# Two numerators and their denominator, which is 1 if the numbers must be taken as they are.
function over_one_denominator(a::T, b::T) where {T<:AbstractFloat}
    (p, q), (r, s) = simple_fraction(a), simple_fraction(b)
    (q == 0 || s == 0) && return Float64(a), Float64(b), 1.0
    denominator = lcm(q, s)
    return Float64(p * div(denominator, q)), Float64(r * div(denominator, s)), Float64(denominator)
end

# A `Float64` has precision enough for a range of narrower floats.
float_range(::Type{Float64}, ref, step, n::Int, offset::Int) = StepRangeLen{Float64}(ref, step, n, offset)
float_range(::Type{T}, ref, step, n::Int, offset::Int) where {T} =
    StepRangeLen{T}(rounded(ref), rounded(step), n, offset)

unit_range(start::AbstractFloat, stop::AbstractFloat) = stepped_range(start, one(start), stop)

function stepped_range(start::T, step::T, stop::T) where {T<:AbstractFloat}
    iszero(step) && throw(ArgumentError("range step cannot be zero"))
    steps = (stop - start) / step
    n = steps < 0 ? 0 : round(Int, steps) + 1
    fractions = simple_fraction(start)[2] != 0 && simple_fraction(step)[2] != 0 && simple_fraction(stop)[2] != 0
    r = fractions ? float_range_from(start, step, n) : float_range(T, extended(start), extended(step), n, 1)
    overshoots = n > 0 && (step > 0 ? last(r) > stop : last(r) < stop)
    return overshoots ? typeof(r)(r.ref, r.step, n - 1, r.offset) : r
end

# The reference is the value nearest to zero, where errors would show most.
function float_range_from(start::T, step::T, n::Int) where {T<:AbstractFloat}
    origin, stride, denominator = over_one_denominator(start, step)
    offset = denominator == 1 ? 1 : index_nearest(1 - origin / stride, n)
    ref = denominator == 1 ? extended(start) : extended(origin + (offset - 1) * stride) / denominator
    return float_range(T, ref, extended(stride) / denominator, n, offset)
end

range_between(start, stop, n::Int) = LinRange(start, stop, n)
range_between(start::Real, stop::Real, n::Int) = real_range_between(promote(start, stop)..., n)

real_range_between(start::Real, stop::Real, n::Int) = LinRange(start, stop, n)
real_range_between(start::Integer, stop::Integer, n::Int) = real_range_between(float(start), float(stop), n)

function real_range_between(start::T, stop::T, n::Int) where {T<:AbstractFloat}
    check_ends(start, stop, n)
    low, high, denominator = over_one_denominator(start, stop)
    intervals = max(n - 1, 1)
    offset = index_nearest(1 + intervals * (low / (low - high)), n)
    ref = (extended(low) * (intervals - offset + 1) + extended(high) * (offset - 1)) / intervals / denominator
    return float_range(T, ref, exact_sum(high, -low) / intervals / denominator, n, offset)
end

shifted(r::AbstractUnitRange, x::Integer) = first(r)+x:last(r)+x
shifted(r::OrdinalRange, x::Real) = range_from(first(r) + x, step(r), length(r))
shifted(r::LinRange, x::Real) = LinRange(r.start + x, r.stop + x, r.len)
shifted(r::StepRangeLen{T}, x::Real) where {T} = StepRangeLen{typeof(zero(T) + x)}(r.ref + x, r.step, r.len, r.offset)

scaled(r::OrdinalRange, x::AbstractFloat) = range_from(first(r) * x, step(r) * x, length(r))
scaled(r::OrdinalRange, x::Real) = StepRangeLen(first(r) * x, step(r) * x, length(r))
scaled(r::LinRange, x::Real) = LinRange(r.start * x, r.stop * x, r.len)
scaled(r::StepRangeLen{T}, x::Real) where {T} =
    StepRangeLen{typeof(zero(T) * x)}(r.ref * x, r.step * x, r.len, r.offset)

divided(r::OrdinalRange, x::Real) = range_from(first(r) / x, step(r) / x, length(r))
divided(r::LinRange, x::Real) = LinRange(r.start / x, r.stop / x, r.len)
divided(r::StepRangeLen{T}, x::Real) where {T} =
    StepRangeLen{typeof(zero(T) / x)}(r.ref / x, r.step / x, r.len, r.offset)

float(r::OrdinalRange{<:Real}) = range_from(float(first(r)), float(step(r)), length(r))

"`logrange(start, stop, length)` is a vector of positive numbers, each a fixed multiple of the one before."
logrange(start::Real, stop::Real; length::Integer) = logrange(start, stop, length)
function logrange(start::Real, stop::Real, len::Integer)
    start > 0 && stop > 0 || throw(DomainError((start, stop), "a logarithmic range needs positive ends"))
    T = float(promote_type(typeof(start), typeof(stop)))
    return T[i == 1 ? start : i == len ? stop : power_between(start, stop, i - 1, len - 1) for i in 1:checked_count(len)]
end

# One step of Newton's method mends the rounding, so that powers which floats hold exactly come out so.
function power_between(start::Real, stop::Real, done::Int, steps::Int)
    ratio, shared = Float64(stop) / start, gcd(done, steps)
    p, q = div(done, shared), div(steps, shared)
    wanted, root = ratio^p, ratio^(p / q)
    floatmin() < wanted < floatmax() / 2 || return exp2((1 - p / q) * log2(start) + p / q * log2(stop))
    return start * (root - root * ((root^q - wanted) / wanted / q))
end

const RealRange = AbstractRange{<:Real}

-(r::OrdinalRange{<:Real}) = range_from(-first(r), -step(r), length(r))
-(r::CountedRange) = scaled(r, -1)
-(a::RealRange, b::RealRange) = a + -b

function +(a::RealRange, b::RealRange)
    n = common_size(a, b)[1]
    start, stride = first(a) + first(b), step(a) + step(b)
    return start isa AbstractFloat ? range_from(start, stride, n) : StepRangeLen(start, stride, n)
end

broadcasted(::typeof(+), r::RealRange, x::Real) = shifted(r, x)
broadcasted(::typeof(+), x::Real, r::RealRange) = shifted(r, x)
broadcasted(::typeof(big), r::AbstractUnitRange{<:Integer}) = big(first(r)):big(last(r))
broadcasted(::typeof(-), r::RealRange) = -r
broadcasted(::typeof(-), r::RealRange, x::Union{Signed,AbstractFloat}) = shifted(r, -x)
broadcasted(::typeof(-), x::Real, r::RealRange) = shifted(-r, x)
broadcasted(::typeof(*), r::RealRange, x::Real) = scaled(r, x)
broadcasted(::typeof(*), x::Real, r::RealRange) = scaled(r, x)
broadcasted(::typeof(/), r::RealRange, x::Real) = divided(r, x)
broadcasted(::typeof(+), a::RealRange, b::RealRange) = length(a) == length(b) ? a + b : Broadcasted(+, (a, b))
broadcasted(::typeof(-), a::RealRange, b::RealRange) = length(a) == length(b) ? a - b : Broadcasted(-, (a, b))
broadcasted(::typeof(+), r::StepRange{<:AbstractChar}, n::Integer) = first(r)+n:step(r):last(r)+n
