# Dates and times: how they are stored, made and checked.

export TimeType, Date, DateTime, Time, TimeZone, UTC

"A point on a time line."
abstract type Instant <: AbstractTime end

"The instant that lies `periods` after the start of 0000-12-31, in days that all have 86,400 seconds."
struct UTInstant{P<:Period} <: Instant
    periods::P
end

UTD(count) = UTInstant(Day(count))
UTM(count) = UTInstant(Millisecond(count))

"The supertype of time zones."
abstract type TimeZone end

"Coordinated Universal Time, as in `now(UTC)`."
struct UTC <: TimeZone end

Base.broadcastable(zone::TimeZone) = Ref(zone)

"The supertype of `Date`, `DateTime` and `Time`."
abstract type TimeType <: AbstractTime end

"The supertype of the types that hold both a date and a time."
abstract type AbstractDateTime <: TimeType end

"""
    Date(year, month = 1, day = 1)
    Date(periods...)
    Date(text, format = ISODateFormat; locale)
    Date(condition, year, month = 1, day = 1; step, limit)

A day of the Gregorian calendar, which is extended to all years and has a year 0.
"""
struct Date <: TimeType
    instant::UTInstant{Day}
    Date(instant::UTInstant{Day}) = new(instant)
end

"""
    DateTime(year, month = 1, day = 1, hour = 0, minute = 0, second = 0, millisecond = 0)
    DateTime(periods...)
    DateTime(date, time)
    DateTime(text, format = ISODateTimeFormat; locale)

A date and a time of day, to the millisecond. It has no time zone and no leap seconds.
"""
struct DateTime <: AbstractDateTime
    instant::UTInstant{Millisecond}
    DateTime(instant::UTInstant{Millisecond}) = new(instant)
end

"""
    Time(hour, minute = 0, second = 0, millisecond = 0, microsecond = 0, nanosecond = 0)
    Time(periods...)
    Time(text, format = ISOTimeFormat; locale)

A time of day, to the nanosecond. Arithmetic wraps around at midnight.
"""
struct Time <: TimeType
    instant::Nanosecond
    Time(instant::Nanosecond) = new(mod(instant, unit_size(Day)))
end

"Says how an hour is counted: `Dates.AM`, `Dates.PM` or `Dates.TWENTYFOURHOUR`."
struct AMPM <: Enum{Int32}
    value::Int32
    AMPM(number::Integer) = 0 <= number <= 2 ? new(number) : throw(invalid_enum(AMPM, number))
end

const AM = AMPM(0)
const PM = AMPM(1)
const TWENTYFOURHOUR = AMPM(2)

Base.instances(::Type{AMPM}) = (AM, PM, TWENTYFOURHOUR)
Base.instance_names(::Type{AMPM}) = (:AM, :PM, :TWENTYFOURHOUR)

const MILLISECONDS_PER_DAY = 86_400_000

value(t::TimeType) = value(t.instant.periods)
value(t::Time) = value(t.instant)

function Date(y, m = 1, d = 1)
    parts = (Int64(y), Int64(m), Int64(d))
    throw_if_any(validargs(Date, parts...))
    return Date(UTD(totaldays(parts...)))
end

function DateTime(y, m = 1, d = 1, h = 0, mi = 0, s = 0, ms = 0, ampm::AMPM = TWENTYFOURHOUR)
    date, clock = (Int64(y), Int64(m), Int64(d)), (Int64(h), Int64(mi), Int64(s), Int64(ms))
    throw_if_any(validargs(DateTime, date..., clock..., ampm))
    return DateTime(UTM(totaldays(date...) * MILLISECONDS_PER_DAY + clock_milliseconds(clock..., ampm)))
end

function Time(h, mi = 0, s = 0, ms = 0, us = 0, ns = 0, ampm::AMPM = TWENTYFOURHOUR)
    clock = (Int64(h), Int64(mi), Int64(s), Int64(ms))
    throw_if_any(validargs(Time, clock..., Int64(us), Int64(ns), ampm))
    return Time(Nanosecond((clock_milliseconds(clock..., ampm) * 1000 + Int64(us)) * 1000 + Int64(ns)))
end

function clock_milliseconds(h::Int64, mi::Int64, s::Int64, ms::Int64, ampm::AMPM)
    hours = ampm === TWENTYFOURHOUR ? h : rem(h, 12) + (ampm === PM ? 12 : 0)
    return ((hours * 60 + mi) * 60 + s) * 1000 + ms
end

Date(part::Period, others::Period...) = Date(picked((Year, Month, Day), (part, others...))...)
DateTime(part::Period, others::Period...) =
    DateTime(picked((Year, Month, Day, Hour, Minute, Second, Millisecond), (part, others...))...)
Time(part::TimePeriod, others::TimePeriod...) =
    Time(picked((Hour, Minute, Second, Millisecond, Microsecond, Nanosecond), (part, others...))...)

# For each unit, the number in the last of the parts that has it.
picked(units::Tuple, parts::Tuple) =
    map(P -> value(foldl((found, part) -> part isa P ? part : found, parts; init = default(P))), units)

function DateTime(date::Date, t::Time)
    milliseconds, finer = divrem(value(t), 1_000_000)
    iszero(finer) || throw(InexactError(:DateTime, t))
    return DateTime(UTM(value(date) * MILLISECONDS_PER_DAY + milliseconds))
end

throw_if_any(fault::Union{ArgumentError,Nothing}) = fault === nothing ? nothing : throw(fault)

"`Dates.validargs(T, parts...)` is the `ArgumentError` that `T(parts...)` would throw, or `nothing`."
function validargs(::Type{Date}, y::Int64, m::Int64, d::Int64)
    1 <= m <= 12 || return out_of_range("Month", m, 1:12)
    1 <= d <= daysinmonth(y, m) || return out_of_range("Day", d, 1:daysinmonth(y, m))
    return nothing
end

function validargs(::Type{DateTime}, y::Int64, m::Int64, d::Int64, h::Int64, mi::Int64, s::Int64, ms::Int64,
        ampm::AMPM = TWENTYFOURHOUR)
    fault = validargs(Date, y, m, d)
    fault === nothing || return fault
    is_end_of_day = h == 24 && mi == s == ms == 0 && ampm === TWENTYFOURHOUR
    return is_end_of_day ? nothing : validargs(Time, h, mi, s, ms, 0, 0, ampm)
end

function validargs(::Type{Time}, h::Int64, mi::Int64, s::Int64, ms::Int64, us::Int64, ns::Int64,
        ampm::AMPM = TWENTYFOURHOUR)
    hours = ampm === TWENTYFOURHOUR ? (0:23) : (1:12)
    h in hours || return out_of_range("Hour", h, hours)
    0 <= mi <= 59 || return out_of_range("Minute", mi, 0:59)
    0 <= s <= 59 || return out_of_range("Second", s, 0:59)
    0 <= ms <= 999 || return out_of_range("Millisecond", ms, 0:999)
    0 <= us <= 999 || return out_of_range("Microsecond", us, 0:999)
    0 <= ns <= 999 || return out_of_range("Nanosecond", ns, 0:999)
    return nothing
end

# The types that a program defines check their parts in their constructors.
validargs(::Type{<:TimeType}, parts...) = nothing

@noinline out_of_range(part::String, n::Int64, valid::UnitRange{Int}) =
    ArgumentError("$part: $n out of range ($valid)")

typemin(::Union{Date,Type{Date}}) = Date(-252522163911150, 1, 1)
typemax(::Union{Date,Type{Date}}) = Date(252522163911149, 12, 31)
typemin(::Union{DateTime,Type{DateTime}}) = DateTime(-146138511, 1, 1)
typemax(::Union{DateTime,Type{DateTime}}) = DateTime(146138512, 12, 31, 23, 59, 59)
typemin(::Union{Time,Type{Time}}) = Time(0)
typemax(::Union{Time,Type{Time}}) = Time(Nanosecond(-1))

eps(::Type{Date}) = Day(1)
eps(::Type{DateTime}) = Millisecond(1)
eps(::Type{Time}) = Nanosecond(1)
eps(t::TimeType) = eps(typeof(t))

zero(::Union{T,Type{T}}) where {T<:TimeType} = zero(eps(T))
isfinite(::Union{T,Type{T}}) where {T<:TimeType} = true
