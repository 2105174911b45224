# Ranges of dates, times and periods.
#
# Each element is computed from the start. Stepping from the one before would lose the 31st after a shorter month.

const TimeRange = StepRange{<:Union{TimeType,Period},<:Period}

(::Colon)(start::Date, stop::Date) = start:Day(1):stop
(::Colon)(start::T, stride::Period, stop::T) where {T<:TimeType} = StepRange(start, stride, stop)
(::Colon)(start::P, stride::P, stop::P) where {P<:Period} = StepRange(start, stride, stop)

function Base.last_step(start::T, stride::Period, stop::T) where {T<:Union{TimeType,Period}}
    iszero(stride) && throw(ArgumentError("step cannot be zero"))
    (signbit(stride) ? start <= stop : start >= stop) && return stop
    return convert(T, start + stride * steps_between(start, stop, stride))
end

# How many whole steps lead from the earlier of two values to the later.
steps_between(a::T, b::T, stride::Period) where {T} = steps_up(min(a, b), max(a, b), abs(stride))

steps_up(low::Period, high::Period, stride::Period) = div(high - low, stride)
steps_up(low::TimeType, high::TimeType, stride::Period) =
    steps_within(typeof(high - low)(checked_sub(value(high), value(low))), stride)

function steps_up(low::TimeType, high::TimeType, stride::P) where {P<:OtherPeriod}
    months = 12 * (year(high) - year(low)) + month(high) - month(low)
    steps = div(months, value(stride) * unit_size(P))
    return low + stride * steps <= high ? steps : steps - 1
end

steps_within(span::Millisecond, stride::Period) = div(value(span), toms(stride))
steps_within(span::Period, stride::Period) = div(span, stride)

Base.length(r::TimeRange) = isempty(r) ? 0 : steps_between(first(r), last(r), step(r)) + 1
Base.value_at(r::StepRange{T,<:Period}, i::Integer) where {T<:Union{TimeType,Period}} =
    convert(T, first(r) + step(r) * (i - 1))

Base.iterate(r::TimeRange) = iterate(r, (length(r), 0))
function Base.iterate(r::TimeRange, state::Tuple{Int,Int})
    count, done = state
    return done < count ? (value_at(r, done + 1), (count, done + 1)) : nothing
end

function Base.in(x::T, r::StepRange{T,<:Period}) where {T<:Union{TimeType,Period}}
    index = steps_between(first(r), x, step(r)) + 1
    return index <= length(r) && value_at(r, index) == x
end

# The elements may be too many to visit.
function ==(a::TimeRange, b::StepRangeLen{<:Union{TimeType,Period}})
    length(a) == length(b) || return false
    return isempty(a) || first(a) == first(b) && (step(a) == step(b) || all(splat(==), zip(a, b)))
end
==(a::StepRangeLen{<:Union{TimeType,Period}}, b::TimeRange) = b == a

function Base.issorted(r::TimeRange; keywords...)
    isempty(keywords) || return issorted((x for x in r); keywords...)
    return length(r) <= 1 || !is_descending(r)
end

function Base.sortperm(r::TimeRange; keywords...)
    isempty(keywords) || return sortperm(collect(r); keywords...)
    return issorted(r) ? (1:1:length(r)) : (length(r):-1:1)
end

Base.sum(r::StepRange{P,P}) where {P<:Period} = P(sum(value(first(r)):value(step(r)):value(last(r))))

function Base.intersect(a::StepRange{T,P}, b::StepRange{T,P}) where {T<:Union{Date,DateTime},P<:FixedPeriod}
    unit = eps(T)
    numbers(r) = value(first(r)):div(step(r), unit):value(last(r))
    common = intersect(numbers(a), numbers(b))
    return convert(T, unit * first(common)):convert(P, unit * step(common)):convert(T, unit * last(common))
end

+(r::AbstractRange{<:TimeType}, period::Period) = (first(r) + period):step(r):(last(r) + period)
+(period::Period, r::AbstractRange{<:TimeType}) = r + period
-(r::AbstractRange{<:TimeType}, period::Period) = r + -period
-(r::StepRange{P,P}) where {P<:Period} = -first(r):-step(r):-last(r)

function *(period::Period, r::AbstractRange{<:Real})
    start, stride = period * first(r), period * step(r)
    return iszero(stride) ? StepRangeLen(start, stride, length(r)) : (start:stride:period*last(r))
end
*(r::AbstractRange{<:Real}, period::Period) = period * r
/(r::AbstractRange{P}, period::P) where {P<:Period} =
    range(first(r) / period; step = step(r) / period, length = length(r))
