# Ranges given by a length, among them those of floats.
#
# `0:0.1:1` must hold 0.3 and not 3 * 0.1. So where the ends and the step are roundings of simple fractions, the range
# is made of those fractions, held to twice the precision of a float.

export StepRangeLen, LinRange

"A range of `len` values, `step` apart, of which the one at index `offset` is `ref`."
struct StepRangeLen{T,R,S,L<:Integer} <: AbstractRange{T}
    ref::R
    step::S
    len::L
    offset::L
end

function StepRangeLen{T}(ref::R, step::S, len::Integer, offset::Integer = 1) where {T,R,S}
    check_step(T, step)
    checked_count(min(len, 0))
    return StepRangeLen{T,R,S,promote_type(Int, typeof(len))}(ref, step, len, offset)
end
StepRangeLen(ref, step, len::Integer, offset::Integer = 1) =
    StepRangeLen{typeof(rounded(ref + zero(step)))}(ref, step, len, offset)

StepRangeLen(r::AbstractRange) = StepRangeLen{eltype(r)}(r)
StepRangeLen{T,R,S,L}(r::AbstractRange) where {T,R,S,L} =
    (like = StepRangeLen{T}(r); StepRangeLen{T,R,S,L}(like.ref, like.step, like.len, like.offset))

function StepRangeLen{T}(r::AbstractRange) where {T}
    (ref, step), n, offset = reference_and_step(r), length(r), reference_index(r)
    is_machine_float(T) && eltype(r) !== T || return StepRangeLen{T}(ref, step, n, offset)
    ref isa TwicePrecision && return float_range(T, ref, step, Int(n), offset)
    # The fractions that the range stands for are found again, to the precision of the new type.
    return float_range_from(T(r isa StepRangeLen ? reference_at(r, 1) : ref), T(step), Int(n))
end

map(::Type{T}, r::StepRangeLen) where {T<:AbstractFloat} = eltype(r) === T ? r : StepRangeLen{T}(r)
map(::Type{T}, r::LinRange) where {T<:AbstractFloat} = LinRange{T}(r)

# Whether `Float64`s can hold the values of a type of floats.
is_machine_float(::Type{T}) where {T} = T <: IEEEFloat || T <: Float16

reference_and_step(r::AbstractRange) = r isa StepRangeLen ? (r.ref, r.step) : (first(r), step(r))
reference_index(r::AbstractRange) = r isa StepRangeLen ? r.offset : 1

"`len` evenly spaced values from `start` to `stop`, without the care that `range` takes over rounding."
struct LinRange{T,L<:Integer} <: AbstractRange{T}
    start::T
    stop::T
    len::L

    LinRange{T,L}(start, stop, len) where {T,L<:Integer} = new{T,L}(start, stop, len)
end

function LinRange{T}(start, stop, len::Integer) where {T}
    check_ends(start, stop, len)
    if T <: Integer && len > 1 && !iszero(rem(stop - start, len - 1))
        throw(ArgumentError("LinRange{$T} cannot have the non-integer step $((stop - start) / (len - 1))"))
    end
    return LinRange{T,Int}(start, stop, checked_count(len))
end
LinRange(start, stop, len::Integer) = LinRange{typeof((stop - start) / 1)}(start, stop, len)
LinRange(r::AbstractRange) = LinRange{eltype(r)}(r)
LinRange{T}(r::AbstractRange) where {T} = LinRange{T,Int}(r)
LinRange{T,L}(r::AbstractRange) where {T,L<:Integer} = LinRange{T,L}(first(r), last(r), length(r))

promote_rule(::Type{StepRangeLen{A,R,S,L}}, ::Type{StepRangeLen{B,P,U,M}}) where {A,R,S,L,B,P,U,M} =
    StepRangeLen{promote_type(A, B),promote_type(R, P),promote_type(S, U),promote_type(L, M)}
promote_rule(::Type{StepRangeLen{A,R,S,L}}, ::Type{<:OrdinalRange{B,U}}) where {A,R,S,L,B,U} =
    StepRangeLen{promote_type(A, B),promote_type(R, B),promote_type(S, U),L}
promote_rule(::Type{LinRange{A,L}}, ::Type{<:AbstractRange{B}}) where {A,L,B} = LinRange{promote_type(A, B),L}

check_ends(start, stop, len::Integer) =
    len == 1 && start != stop && throw(ArgumentError("a range of one value cannot run from $start to $stop"))

const CountedRange = Union{StepRangeLen,LinRange}

length(r::CountedRange) = r.len
first(r::CountedRange) = value_at(r, 1)
last(r::CountedRange) = value_at(r, r.len)
@inline iterate(r::CountedRange, done::Int = 0) = done < r.len ? (value_at(r, done + 1), done + 1) : nothing

step(r::StepRangeLen{T}) where {T} = T <: AbstractFloat ? T(rounded(r.step)) : r.step
step(r::LinRange) = (r.stop - r.start) / max(r.len - 1, 1)

value_at(r::StepRangeLen{T}, i::Integer) where {T} = convert(T, rounded(reference_at(r, i)))

# Multiplying by this splits a float into two halves of 26 bits, whose products with a count below it are exact.
const SPLITTER = 134_217_729

# The same sum with fewer operations, since loops over ranges spend their time here. Half of them leave the loop.
@inline function value_at(r::StepRangeLen{Float64,TwicePrecision{Float64},TwicePrecision{Float64}}, i::Int)
    steps, step, start = Float64(i - r.offset), r.step, r.ref
    scaled = SPLITTER * step.hi
    leading = ifelse(iszero(step.lo), step.hi, scaled - (scaled - step.hi))
    trailing = (step.hi - leading) + step.lo
    distance = leading * steps
    total = start.hi + distance
    share = total - start.hi
    lost = (start.hi - (total - share)) + (distance - share)
    x = total + (lost + (trailing * steps + start.lo))
    # Near zero too many digits cancel. The comparison fails for NaN too, which an overflow leaves.
    return r.len < SPLITTER && abs(distance) < 4abs(x) ? x : careful_value_at(r, i)
end

@noinline function careful_value_at(r::StepRangeLen, i::Int)
    x = rounded(reference_at(r, i))
    # The distance from the reference may overflow where the value doesn't.
    return isfinite(x) || i == r.offset ? x : 4 * rounded(quarter(r.ref) + quarter(r.step) * (i - r.offset))
end

quarter(x::TwicePrecision) = TwicePrecision(x.hi / 4, x.lo / 4)

reference_at(r::StepRangeLen, i::Integer) =
    i == r.offset ? r.ref : r.ref + multiple(r.step, signed_step(i) - signed_step(r.offset))

# A step that needs no correction is taken literally, with the rounding of a plain product.
multiple(step, n::Integer) = n * step
multiple(step::TwicePrecision, n::Integer) = iszero(step.lo) ? extended(step.hi * n) : step * n

function value_at(r::LinRange{T}, i::Integer) where {T}
    done, intervals = i - 1, max(r.len - 1, 1)
    share = T <: Rational ? done // intervals : T <: BigFloat ? big(done) / intervals : done / intervals
    value = (1 - share) * r.start + share * r.stop
    return T <: Integer ? round(T, value) : convert(T, value)
end

function subrange(r::StepRangeLen{T}, picks::OrdinalRange) where {T}
    offset = index_nearest(1 + (Int(r.offset) - first(picks)) / step(picks), length(picks))
    return StepRangeLen{T}(reference_at(r, value_at(picks, offset)), r.step * step(picks), length(picks), offset)
end
subrange(r::LinRange{T}, picks::OrdinalRange) where {T} =
    LinRange{T}(value_at(r, first(picks)), value_at(r, last(picks)), length(picks))

index_nearest(position::Real, n::Integer) = position > 1 ? round(Int, min(position, max(n, 1))) : 1

reverse(r::LinRange) = typeof(r)(r.stop, r.start, r.len)
reverse(r::StepRangeLen{T}) where {T} =
    StepRangeLen{T}(r.ref, -signed_step(r.step), r.len, isempty(r) ? r.offset : r.len - r.offset + 1)

function in(x::Real, r::Union{StepRangeLen{<:Real},LinRange{<:Real}})
    isempty(r) && return false
    return x == (iszero(step(r)) ? first(r) : r[index_nearest(1 + (x - first(r)) / step(r), length(r))])
end

function reduce_items(::Unchanged, ::Adding, r::StepRangeLen{T}, ::NoInit,
    ::Colon) where {T<:Union{IEEEFloat,Float16}}
    isempty(r) && return zero(T)
    middle = extended(r.ref) + extended(r.step) * ((r.len + 1) / 2 - r.offset)
    return T(rounded(middle * r.len))
end

show(io::IO, r::LinRange) = show_by_ends(io, "LinRange", r)

function show_by_ends(io::IO, name::String, r::AbstractVector{T}) where {T}
    shown(x) = x isa IEEEFloat ? string(x) : repr(x)
    print(io, name, '{', T, "}(", shown(r.start), ", ", shown(r.stop), ", ", r.len, ')')
end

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
    overshoots(x) = n > 0 && (step > 0 ? x > stop : x < stop)
    count = n - overshoots(start + (n - 1) * step)
    is_machine_float(T) || return StepRangeLen{T}(start, step, count)
    if simple_fraction(start)[2] != 0 && simple_fraction(step)[2] != 0 && simple_fraction(stop)[2] != 0
        r = float_range_from(start, step, n)
        overshoots(last(r)) || return r
        # Otherwise the plain sum reaches the stop, and the fractions were a chance likeness.
        count < n && return typeof(r)(r.ref, r.step, count, r.offset)
    end
    return float_range(T, extended(start), extended(step), count, 1)
end

# The reference is the value nearest to zero, where errors would show most.
function float_range_from(start::T, step::T, n::Int) where {T<:AbstractFloat}
    is_machine_float(T) || return StepRangeLen{T}(start, step, n)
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
    is_machine_float(T) || return LinRange(start, stop, n)
    check_ends(start, stop, n)
    low, high, denominator = over_one_denominator(start, stop)
    intervals = max(n - 1, 1)
    # Huge ends are scaled down by a power of two, so that their multiples stay finite.
    scale = max(abs(low), abs(high)) > 0x1p900 ? 0x1p100 : 1.0
    from, to = low / scale, high / scale
    offset = index_nearest(1 + intervals * (from / (from - to)), n)
    inner = (extended(from) * (intervals - offset + 1) + extended(to) * (offset - 1)) / intervals * scale
    ref = offset == 1 ? extended(low) : offset == n ? extended(high) : inner
    stride = exact_sum(to, -from) / (n == 0 ? -1 : intervals) / denominator * scale
    # A step that is too large for one float is held as the sum of two.
    isinf(stride.hi) && isfinite(low) && isfinite(high) && (stride = TwicePrecision(high, -low))
    return float_range(T, ref / denominator, with_exact_multiples(stride, intervals), n, offset)
end

# Moves the last bits of a step into its correction where `multiple` would otherwise round, and so miss an end.
function with_exact_multiples(step::TwicePrecision, intervals::Int)
    iszero(step.lo) && isfinite(step.hi) || return step
    leading = reinterpret(Float64, float_bits(step.hi) & (typemax(UInt64) << min(top_set_bit(intervals), 27)))
    return TwicePrecision(leading, step.hi - leading)
end

float(r::OrdinalRange{<:Real}) = range_from(float(first(r)), float(step(r)), length(r))
