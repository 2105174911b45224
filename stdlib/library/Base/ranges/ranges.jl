# Ranges of integers, characters and other exact values.

export AbstractRange, OrdinalRange, AbstractUnitRange, UnitRange, StepRange, Colon, (:), step, range

"A vector of evenly spaced values, which are computed and not stored."
abstract type AbstractRange{T} <: AbstractArray{T,1} end

"A range whose values and whose step, of type `S`, are exact."
abstract type OrdinalRange{T,S} <: AbstractRange{T} end

"A range whose step is one."
abstract type AbstractUnitRange{T} <: OrdinalRange{T,T} end

"The range `start:stop`. An empty one stops just before its start."
struct UnitRange{T<:Real} <: AbstractUnitRange{T}
    start::T
    stop::T

    UnitRange{T}(start, stop) where {T<:Real} = new{T}(start, last_unit(convert(T, start), convert(T, stop)))
end

"The range `start:step:stop`. It stops at a value that it reaches, or just before its start."
struct StepRange{T,S} <: OrdinalRange{T,S}
    start::T
    step::S
    stop::T

    StepRange{T,S}(start, step, stop) where {T,S} =
        new{T,S}(start, step, last_step(convert(T, start), convert(S, step), convert(T, stop)))
end

"The range `1:stop`, as `axes` and `eachindex` give it."
struct OneTo{T<:Integer} <: AbstractUnitRange{T}
    stop::T

    function OneTo{T}(stop) where {T<:Integer}
        T === Bool && throw(ArgumentError("`OneTo` cannot count in `Bool`s"))
        return new{T}(stop < zero(stop) ? zero(T) : stop)
    end
end

"The type of `:`, which makes ranges and, as an index, selects a whole dimension."
struct Colon <: Function end

"Makes the range `start:stop` or `start:step:stop`."
const (:) = Colon()

UnitRange(start::Real, stop::Real) = UnitRange{promote_type(typeof(start), typeof(stop))}(start, stop)
UnitRange(r::AbstractUnitRange) = first(r):last(r)
UnitRange{T}(r::AbstractUnitRange) where {T<:Real} = UnitRange{T}(first(r), last(r))
StepRange(start::T, step::S, stop::T) where {T,S} = StepRange{T,S}(start, step, stop)
StepRange{T,S}(r::AbstractRange) where {T,S} = StepRange{T,S}(first(r), step(r), last(r))
AbstractUnitRange{T}(r::AbstractUnitRange) where {T} = eltype(r) === T ? r : r isa OneTo ? OneTo{T}(r) : UnitRange{T}(r)
OrdinalRange{T,S}(r::OrdinalRange) where {T,S} =
    r isa AbstractUnitRange && T === S ? AbstractUnitRange{T}(r) : StepRange{T,S}(r)
StepRange(r::AbstractRange) = StepRange(first(r), step(r), last(r))
oneto(stop::Integer) = OneTo(stop)
OneTo(stop::Integer) = OneTo{typeof(stop)}(stop)
OneTo(r::AbstractRange{T}) where {T<:Integer} = OneTo{T}(r)
function OneTo{T}(r::AbstractRange) where {T<:Integer}
    isone(first(r)) || throw(ArgumentError("first element must be 1, got $(first(r))"))
    isone(step(r)) || throw(ArgumentError("step must be 1, got $(step(r))"))
    return OneTo{T}(last(r))
end

(::Colon)(start::Real, stop::Real) = unit_range(promote(start, stop)...)
function (::Colon)(start::Real, step::Real, stop::Real)
    T = promote_type(promote_type(typeof(start), typeof(step)), typeof(stop))
    return stepped_range(convert(T, start), convert(T, step), convert(T, stop))
end
(::Colon)(start::Integer, step::Integer, stop::Integer) = ordinal_range(promote(start, stop)..., step)

# Any ordered type makes a range, if steps can be added to its values and their differences divided into steps.
(::Colon)(start::T, stop::T) where {T} = start:oftype(stop < start ? start - stop : stop - start, 1):stop
(::Colon)(start::T, stop::T) where {T<:Real} = unit_range(start, stop)

function (::Colon)(start, step, stop)
    isconcretetype(promote_type(typeof(start), typeof(stop))) || throw(MethodError(:, (start, step, stop)))
    return ordinal_range(promote(start, stop)..., step)
end

ordinal_range(start::T, stop::T, step::S) where {T,S} =
    StepRange{T === S ? T : typeof(start + zero(step)),S}(start, step, stop)

unit_range(start::Real, stop::Real) = UnitRange(start, stop)
stepped_range(start::Real, step::Real, stop::Real) = StepRange(start, step, stop)

last_unit(start::Integer, stop::Integer) = stop >= start ? stop : oftype(start, start - unit_step(typeof(start)))
last_unit(start::Real, stop::Real) = stop >= start ? start + floor(stop - start) : start - one(start)

# The difference of two values may have a type of its own.
unit_step(::Type{T}) where {T} = T === Bool ? true : oneunit(T) - zero(T)

function last_step(start, step, stop)
    iszero(step) && throw(ArgumentError("step cannot be zero"))
    is_ascending = step > zero(step)
    is_ascending && stop < start && return start - oneunit(step)
    !is_ascending && stop > start && return start + oneunit(step)
    return stop - rem(stop - start, step)
end

function last_step(start::Union{Real,AbstractChar}, step::Real, stop)
    (start isa AbstractFloat || step isa AbstractFloat) && throw(ArgumentError("a `StepRange` cannot hold floats"))
    check_step(typeof(start), step)
    iszero(step) && throw(ArgumentError("step cannot be zero"))
    if step > zero(step)
        stop < start && return start - one(step)
        return isone(step) && step isa Integer ? stop : stop - like_step(step, rem(gap(start, stop), step))
    end
    stop > start && return start + one(step)
    return step === -1 ? stop : stop + like_step(step, rem(gap(stop, start), gap(step, zero(step))))
end

# An unsigned distance would make a signed end unsigned.
like_step(step, distance) = step isa BitInteger ? oftype(step, distance) : distance

check_step(::Type{T}, step) where {T} =
    T <: Integer && step isa Real && !isinteger(step) && throw(ArgumentError("a range of $T cannot have the step $step"))

# The distance from `low` up to `high`, which may not fit their signed type.
gap(low, high) = high - low
gap(low::T, high::T) where {T<:Union{Int8,Int16,Int32}} = Int(high) - Int(low)
gap(low::T, high::T) where {T<:Union{Int64,Int128}} = unsigned(high - low)

# Loops over `Int`s are everywhere, so these reach the primitives without a further call.
@primitive begin
    (::Colon)(start::Int, stop::Int) =
        new_struct(UnitRange{Int}, start, ifelse(le_int(start, stop), stop, sub_int(start, 1)))
    (::Colon)(start::Int, step::Int, stop::Int) =
        new_struct(StepRange{Int,Int}, start, step, last_step(start, step, stop))
    OneTo(stop::Int) = new_struct(OneTo{Int}, ifelse(lt_int(stop, 0), 0, stop))

    function iterate(r::UnitRange{Int})
        start = getfield(r, :start)
        return lt_int(getfield(r, :stop), start) ? nothing : (start, start)
    end
    iterate(r::OneTo{Int}) = eq_int(getfield(r, :stop), 0) ? nothing : (1, 1)

    function iterate(r::Union{UnitRange{Int},OneTo{Int}}, previous::Int)
        eq_int(previous, getfield(r, :stop)) && return nothing
        next = add_int(previous, 1)
        return next, next
    end

    function iterate(r::StepRange{Int,Int})
        start, stop = getfield(r, :start), getfield(r, :stop)
        return ifelse(lt_int(0, getfield(r, :step)), lt_int(stop, start), lt_int(start, stop)) ? nothing :
            (start, start)
    end

    function iterate(r::StepRange{Int,Int}, previous::Int)
        eq_int(previous, getfield(r, :stop)) && return nothing
        next = add_int(previous, getfield(r, :step))
        return next, next
    end

    first(r::Union{UnitRange,StepRange}) = getfield(r, :start)
    last(r::Union{UnitRange,StepRange,OneTo}) = getfield(r, :stop)
    length(r::UnitRange{Int}) = add_int(sub_int(getfield(r, :stop), getfield(r, :start)), 1)
    length(r::OneTo{Int}) = getfield(r, :stop)
    in(x::Int, r::Union{UnitRange{Int},OneTo{Int}}) = le_int(first(r), x) & le_int(x, getfield(r, :stop))
end

iterate(r::OrdinalRange) = isempty(r) ? nothing : (first(r), first(r))

function iterate(r::OrdinalRange{T}, previous) where {T}
    previous == last(r) && return nothing
    next = convert(T, previous + step(r))
    return next, next
end

"""
The distance from each value of a range to the next.

Example:

    step(1:2:9)  # => 2
"""
step(r::StepRange) = r.step
step(::AbstractUnitRange{T}) where {T} = unit_step(T)

first(::OneTo{T}) where {T} = oneunit(T)
size(r::AbstractRange) = (Int(length(r)),)
IndexStyle(::Type{<:AbstractRange}) = IndexLinear()
lastindex(r::AbstractRange) = length(r)
copy(r::AbstractRange) = r

is_descending(r::AbstractRange) = step(r) < zero(step(r))

isempty(r::AbstractUnitRange) = first(r) > last(r)
isempty(r::StepRange) = is_descending(r) ? first(r) < last(r) : first(r) > last(r)

function length(r::OrdinalRange)
    eltype(r) <: Integer || !isempty(r) || return 0
    distance = last(r) < first(r) ? gap(last(r), first(r)) : gap(first(r), last(r))
    strides = r isa IntegerSpan ? distance :
        is_descending(r) ? div(distance, gap(step(r), zero(step(r)))) : div(distance, step(r))
    steps = as_count(promote_type(typeof(first(r)), typeof(last(r))), strides)
    return isempty(r) ? zero(steps) : steps + oneunit(steps)
end

# A type that has as many values as `Int`, or more, counts them itself. The count wraps around as that type does.
as_count(::Type, steps) = steps isa Integer ? steps : Int(steps)
as_count(::Type{T}, steps::Integer) where {T<:Union{Bool,BitInteger}} = steps % (sizeof(T) < sizeof(Int) ? Int : T)

function getindex(r::AbstractRange, i::Integer)
    i isa Union{Int,Int128,UInt128,BigInt} || return r[resolve_indices(r, (i,))...]
    1 <= i <= length(r) || throw(BoundsError(r, (i,)))
    return value_at(r, i)
end

isassigned(r::AbstractRange, i::Integer) = i isa Bool ? invalid_index(i) : 1 <= i <= length(r)

# The length would take a division.
function getindex(r::StepRange{Int,Int}, i::Int)
    steps, stride = (i - 1) % UInt, abs(step(r)) % UInt
    span = (is_descending(r) ? first(r) - last(r) : last(r) - first(r)) % UInt
    (i >= 1) & !isempty(r) & iszero(mulhi_int(steps, stride)) & (steps * stride <= span) || throw(BoundsError(r, (i,)))
    return value_at(r, i)
end

# The value that the range would have at any index, however far outside.
value_at(r::OrdinalRange{T}, i::Integer) where {T} = convert(T, first(r) + (i - 1) * step(r))
value_at(r::AbstractUnitRange{Int}, i::Int) = first(r) + (i - 1)

selection(r::AbstractRange, picks::OrdinalRange) = picks isa Slice ? r : subrange(r, picks)

first(r::OneTo, n::Integer) = typeof(r)(min(checked_count(n), last(r)))

subrange(::OneTo{T}, picks::OneTo) where {T} = OneTo{T}(last(picks))
subrange(r::AbstractUnitRange, picks::AbstractUnitRange) = value_at(r, first(picks)):value_at(r, last(picks))

function subrange(r::OrdinalRange, picks::OrdinalRange)
    r isa OrdinalRange{<:Union{Real,AbstractChar}} && !(eltype(r) <: Union{UInt64,UInt128}) &&
        return range_from(value_at(r, first(picks)), step(r) * step(picks), length(picks))
    stride = (is_descending(picks) ? signed_step(step(r)) : step(r)) * step(picks)
    isempty(picks) && return empty_range(first(r), stride)
    return StepRange(value_at(r, first(picks)), stride, value_at(r, last(picks)))
end

empty_range(start, step) = StepRange(start, step, oftype(start, start - step))

# It starts elsewhere if the type has no value just before `start`.
function empty_range(start::T, step::Integer) where {T<:Union{Bool,BitInteger}}
    step > 0 && return start == typemin(T) ? StepRange(one(T), step, zero(T)) : StepRange(start, step, typemin(T))
    return start == typemax(T) ? StepRange(zero(T), step, one(T)) : StepRange(start, step, typemax(T))
end

reverse(r::OrdinalRange) = StepRange(last(r), -signed_step(step(r)), first(r))

signed_step(step) = step
signed_step(step::Unsigned) = signed(widened_integer(step))

function in(x::Real, r::OrdinalRange{<:Real})
    (isempty(r) || !(minimum(r) <= x <= maximum(r))) && return false
    eltype(r) <: Integer || return iszero(rem(x - minimum(r), step(r)))
    return isinteger(x) && iszero(rem(gap(minimum(r), convert(eltype(r), x)), step(r)))
end
in(c::AbstractChar, r::StepRange{<:AbstractChar}) = Int(c) in Int(first(r)):step(r):Int(last(r))

function ==(a::OrdinalRange, b::OrdinalRange)
    (isempty(a) || isempty(b)) && return isempty(a) == isempty(b)
    return first(a) == first(b) && last(a) == last(b) && (first(a) == last(a) || step(a) == step(b))
end

function reduce_items(::Unchanged, op::Union{Largest,Smallest,Bounding}, r::AbstractRange, ::NoInit, ::Colon)
    isempty(r) && throw(ArgumentError("range must be non-empty"))
    return combined(op, sole_result(op, first(r)), last(r))
end

function find_extreme(::Unchanged, goal, r::AbstractRange, ::Colon)
    isempty(r) && throw(ArgumentError("range must be non-empty"))
    at = iszero(step(r)) || is_descending(r) == (goal isa Largest) ? 1 : lastindex(r)
    return r[at], at
end

function reduce_items(::Unchanged, ::Adding, r::AbstractRange{<:Real}, ::NoInit, ::Colon)
    n = length(r)
    # The count of steps may be beyond an `Int` where the sum's type has room for it.
    wide = step(r) isa Union{BigInt,Int128,UInt128} ? oftype(step(r), n) : n
    steps = iseven(n) ? (wide >> 1) * (wide - 1) : wide * ((wide - 1) >> 1)
    return n * first(r) + steps * step(r)
end

mod(n::Integer, r::AbstractUnitRange{<:Integer}) = mod(n - first(r), length(r)) + first(r)
clamp(n::Integer, r::AbstractUnitRange{<:Integer}) = clamp(n, first(r), last(r))

StepRange{<:Any,S}(r::AbstractRange) where {S} = StepRange{eltype(r),S}(r)
convert(::Type{R}, r::AbstractRange) where {R<:AbstractRange} = r isa R ? r : R(r)
promote_rule(R::Type{<:AbstractUnitRange{A}}, S::Type{<:AbstractUnitRange{B}}) where {A,B} =
    Union{R,S} <: OneTo ? OneTo{promote_type(A, B)} : UnitRange{promote_type(A, B)}
promote_rule(::Type{StepRange{A,S}}, ::Type{<:OrdinalRange{B,U}}) where {A,S,B,U} =
    isconcretetype(promote_type(A, B)) ? StepRange{promote_type(A, B),promote_type(S, U)} :
        StepRange{<:Any,promote_type(S, U)}

# Converting the values of a range gives a range.
map(::Type{T}, r::UnitRange) where {T<:Real} = T(first(r)):T(last(r))
map(::Type{T}, r::StepRange) where {T<:Real} = T(first(r)):T(step(r)):T(last(r))

"""
    range(start, stop, length)
    range(start, stop; length, step)
    range(; start, stop, length, step)

The range that has the given properties. The step is 1 unless it is given or follows from the others.

Example:

    collect(range(0, 1; length = 3))  # => [0.0, 0.5, 1.0]
    range(1; step = 2, length = 3)  # => 1:2:5
"""
range(; start = nothing, stop = nothing, length = nothing, step = nothing) = range_with(start, step, stop, length)
range(start; stop = nothing, length = nothing, step = nothing) =
    stop === nothing && length === nothing ? underspecified_range() : range_with(start, step, stop, length)
range(start, stop; length = nothing, step = nothing) = range_with(start, step, stop, length)
range(start, stop, length::Integer) = range_with(start, nothing, stop, length)

function range_with(start, step, stop, count)
    if count === nothing
        stop === nothing && underspecified_range()
        start === nothing &&
            return step === nothing ? (stop isa Integer ? OneTo(stop) : one(stop):stop) : underspecified_range()
        return step === nothing ? (start:stop) : (start:step:stop)
    end
    checked_count(min(count::Integer, 0))
    if start === nothing && stop === nothing
        return step === nothing ? OneTo(count) : underspecified_range()
    elseif start === nothing
        steps = count - oneunit(count)
        step === nothing && return range_from(stop - steps * oneunit(stop - stop), count)
        # Counting back from the stop keeps it exact.
        (stop, step) isa Tuple{Real,Real} && return reverse(range_from(stop, -step, count))
        return range_from(stop - steps * step, step, count)
    elseif stop === nothing
        return step === nothing ? range_from(start, count) : range_from(start, step, count)
    end
    step === nothing || throw(ArgumentError("a range takes only three of `start`, `step`, `stop` and `length`"))
    return range_between(start, stop, Int(count))
end

underspecified_range() =
    throw(ArgumentError("too few of `start`, `step`, `stop` and `length` are given to make a range"))

function range_from(start, count::Integer)
    stop = start + oftype(start - start + zero(count), count - oneunit(count))
    return stop isa Signed ? UnitRange{typeof(stop)}(start, stop) :
        StepRangeLen{typeof(stop)}(start, oneunit(start - start), count)
end

function range_from(start, step, count::Integer)
    is_float = start isa Real && step isa Real && (start isa AbstractFloat || step isa AbstractFloat)
    return is_float ? float_range_from(promote(start, step)..., Int(count)) : exact_range_from(start, step, count)
end

exact_range_from(start, step, count::Integer) = StepRangeLen(start, step, count)
exact_range_from(::CartesianIndex, step, ::Integer) =
    throw(ArgumentError("`range` is deliberately unsupported for CartesianIndex: use `:` for a box, or `StepRangeLen`"))
function exact_range_from(start::Union{Integer,AbstractChar}, step::Integer, count::Integer)
    stop = start + (count - oneunit(count)) * step
    # An unsigned type has no negative steps, and no value at which an empty range from zero could stop.
    stop isa Unsigned && return StepRangeLen{typeof(stop)}(start, step, count)
    return StepRange{typeof(stop),typeof(step)}(start, step, stop)
end

function show(io::IO, r::AbstractRange)
    r isa AbstractUnitRange && return print(io, repr(first(r)), ':', repr(last(r)))
    # Colons can't spell these.
    if step(r) isa CartesianIndex || iszero(step(r))
        return print(io, "StepRangeLen(", repr(first(r)), ", ", repr(step(r)), ", ", length(r), ")")
    end
    print(io, repr(first(r)), ':', repr(step(r)), ':', repr(last(r)))
end
show(io::IO, r::OneTo) = print(io, "Base.OneTo(", r.stop, ")")
show(io::IO, ::Colon) = print(io, "Colon()")
