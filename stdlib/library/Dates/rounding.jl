# Rounding dates, times and periods to a multiple of a period.
#
# Multiples are counted from the start of the year 0, and weeks from its first Monday.

const ConvertiblePeriod = Union{TimePeriod,Week,Day}
const TimeTypeOrPeriod = Union{TimeType,ConvertiblePeriod}

const WEEKEPOCH = DATEEPOCH + 2

# The greatest number up to `n` that is a multiple of the precision's count away from `origin`.
floored(n::Int64, count::Int64, origin::Int64 = 0) = n - mod(n - origin, count)

positive(precision::Period) = value(precision) > 0 ? precision : throw(DomainError(precision))

function floor(date::Date, precision::P) where {P<:OtherPeriod}
    y, m = yearmonth(date)
    years, months = fldmod(floored(12 * y + m - 1, value(positive(precision)) * unit_size(P)), 12)
    return Date(years, months + 1)
end

floor(date::Date, precision::Week) = Date(UTD(floored(value(date), days(positive(precision)), WEEKEPOCH)))
floor(date::Date, precision::Day) = Date(UTD(floored(value(date), days(positive(precision)), DATEEPOCH)))
floor(t::DateTime, precision::DatePeriod) = DateTime(floor(Date(t), precision))
floor(t::DateTime, precision::TimePeriod) =
    DateTime(UTM(floored(value(t), value(Millisecond(positive(precision))), DATETIMEEPOCH)))
floor(t::Time, precision::TimePeriod) = Time(Nanosecond(floored(value(t), tons(positive(precision)))))
floor(period::ConvertiblePeriod, precision::ConvertiblePeriod) = fld(period, positive(precision)) * precision

function ceil(x::TimeTypeOrPeriod, precision::Period)
    below = floor(x, precision)
    return below == x ? below : below + precision
end

"`Dates.floorceil(x, precision)` is the tuple of `floor(x, precision)` and `ceil(x, precision)`."
floorceil(x::TimeTypeOrPeriod, precision::Period) = (floor(x, precision), ceil(x, precision))

function round(x::TimeTypeOrPeriod, precision::Period, ::RoundingMode{:NearestTiesUp} = RoundNearestTiesUp)
    x isa Period && precision isa OtherPeriod && throw(DomainError(precision))
    below, above = floorceil(x, precision)
    return distance(below, x) < distance(x, above) ? below : above
end
round(x::TimeTypeOrPeriod, precision::Period, ::RoundingMode{:Down}) = floor(x, precision)
round(x::TimeTypeOrPeriod, precision::Period, ::RoundingMode{:Up}) = ceil(x, precision)
round(::TimeTypeOrPeriod, precision::Period, ::RoundingMode) = throw(DomainError(precision))

function distance(from::TimeTypeOrPeriod, to::TimeTypeOrPeriod)
    low, high = promote(from, to)
    return high - low
end

floor(x::TimeTypeOrPeriod, ::Type{P}) where {P<:Period} = floor(x, oneunit(P))
ceil(x::TimeTypeOrPeriod, ::Type{P}) where {P<:Period} = ceil(x, oneunit(P))
round(x::TimeTypeOrPeriod, ::Type{P}, mode::RoundingMode = RoundNearestTiesUp) where {P<:Period} =
    round(x, oneunit(P), mode)

floor(::Type{Date}, t::TimeType, ::Type{P}) where {P<:Period} = floor(Date(t), P)
ceil(::Type{Date}, t::TimeType, ::Type{P}) where {P<:Period} = ceil(Date(t), P)
round(::Type{Date}, t::TimeType, ::Type{P}, mode::RoundingMode = RoundNearestTiesUp) where {P<:Period} =
    round(Date(t), P, mode)

trunc(date::Date, ::Type{P}) where {P<:Union{OtherPeriod,Day}} = floor(date, P)
trunc(t::DateTime, ::Type{P}) where {P<:Union{OtherPeriod,Day,Hour,Minute,Second,Millisecond}} = floor(t, P)
trunc(t::Time, ::Type{P}) where {P<:TimePeriod} = floor(t, P)
