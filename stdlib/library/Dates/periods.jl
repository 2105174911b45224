# The units of time, and conversion between them.

export Period, DatePeriod, TimePeriod, Year, Quarter, Month, Week, Day
export Hour, Minute, Second, Millisecond, Microsecond, Nanosecond

import Base: +, -, *, /, ==, isless, isequal, hash, convert, promote_rule, show, print
import Base: zero, one, oneunit, iszero, isfinite, typemin, typemax, eps, abs, sign, signbit
import Base: div, fld, cld, rem, mod, gcd, lcm, gcdx, floor, ceil, round, trunc, parse, tryparse

"The supertype of periods, dates and times."
abstract type AbstractTime end

"A whole number of some unit of time."
abstract type Period <: AbstractTime end

"A period of years, quarters, months, weeks or days."
abstract type DatePeriod <: Period end

"A period of hours or of a smaller unit."
abstract type TimePeriod <: Period end

"`Year(n)` is a period of `n` years. `Year(t)` is that part of a date or time."
struct Year <: DatePeriod
    value::Int64
    Year(x) = new(period_count(Year, x))
end

"`Quarter(n)` is a period of `n` quarters. `Quarter(t)` is that part of a date or time."
struct Quarter <: DatePeriod
    value::Int64
    Quarter(x) = new(period_count(Quarter, x))
end

"`Month(n)` is a period of `n` months. `Month(t)` is that part of a date or time."
struct Month <: DatePeriod
    value::Int64
    Month(x) = new(period_count(Month, x))
end

"`Week(n)` is a period of `n` weeks. `Week(t)` is that part of a date or time."
struct Week <: DatePeriod
    value::Int64
    Week(x) = new(period_count(Week, x))
end

"`Day(n)` is a period of `n` days. `Day(t)` is that part of a date or time."
struct Day <: DatePeriod
    value::Int64
    Day(x) = new(period_count(Day, x))
end

"`Hour(n)` is a period of `n` hours. `Hour(t)` is that part of a date or time."
struct Hour <: TimePeriod
    value::Int64
    Hour(x) = new(period_count(Hour, x))
end

"`Minute(n)` is a period of `n` minutes. `Minute(t)` is that part of a date or time."
struct Minute <: TimePeriod
    value::Int64
    Minute(x) = new(period_count(Minute, x))
end

"`Second(n)` is a period of `n` seconds. `Second(t)` is that part of a date or time."
struct Second <: TimePeriod
    value::Int64
    Second(x) = new(period_count(Second, x))
end

"`Millisecond(n)` is a period of `n` milliseconds. `Millisecond(t)` is that part of a date or time."
struct Millisecond <: TimePeriod
    value::Int64
    Millisecond(x) = new(period_count(Millisecond, x))
end

"`Microsecond(n)` is a period of `n` microseconds. `Microsecond(t)` is that part of a date or time."
struct Microsecond <: TimePeriod
    value::Int64
    Microsecond(x) = new(period_count(Microsecond, x))
end

"`Nanosecond(n)` is a period of `n` nanoseconds. `Nanosecond(t)` is that part of a date or time."
struct Nanosecond <: TimePeriod
    value::Int64
    Nanosecond(x) = new(period_count(Nanosecond, x))
end

# The periods that are a fixed number of nanoseconds, and those that are a number of months.
const FixedPeriod = Union{Week,Day,Hour,Minute,Second,Millisecond,Microsecond,Nanosecond}
const OtherPeriod = Union{Year,Quarter,Month}

period_count(::Type, x::Number) = x
period_count(::Type, text::AbstractString) = parse(Int64, text)
period_count(::Type{P}, period::Period) where {P} = value(convert(P, period))
period_count(P::Type, x) = throw(MethodError(P, (x,)))

"`Dates.value(x)` is the number in a period, or the days, milliseconds or nanoseconds that a date or time counts."
value(period::Period) = period.value

"`Dates.default(P)` is the value that a constructor takes for a part that is not given."
default(::Union{P,Type{P}}) where {P<:Period} = P(P <: DatePeriod ? 1 : 0)

Base.broadcastable(x::AbstractTime) = Ref(x)

# In months for an `OtherPeriod`, and in nanoseconds for a `FixedPeriod`.
unit_size(::Type{Year}) = 12
unit_size(::Type{Quarter}) = 3
unit_size(::Type{Month}) = 1
unit_size(::Type{Week}) = 604_800_000_000_000
unit_size(::Type{Day}) = 86_400_000_000_000
unit_size(::Type{Hour}) = 3_600_000_000_000
unit_size(::Type{Minute}) = 60_000_000_000
unit_size(::Type{Second}) = 1_000_000_000
unit_size(::Type{Millisecond}) = 1_000_000
unit_size(::Type{Microsecond}) = 1_000
unit_size(::Type{Nanosecond}) = 1

# The length in the measure of `unit_size`, in a type that always holds it.
exact_size(period::P) where {P<:Period} = Int128(value(period)) * unit_size(P)

promote_rule(::Type{A}, ::Type{B}) where {A<:FixedPeriod,B<:FixedPeriod} = finer_unit(A, B)
promote_rule(::Type{A}, ::Type{B}) where {A<:OtherPeriod,B<:OtherPeriod} = finer_unit(A, B)

finer_unit(::Type{A}, ::Type{B}) where {A,B} = unit_size(A) <= unit_size(B) ? A : B

convert(::Type{P}, period::FixedPeriod) where {P<:FixedPeriod} = in_unit(P, period)
convert(::Type{P}, period::OtherPeriod) where {P<:OtherPeriod} = in_unit(P, period)

function in_unit(::Type{P}, period::Q) where {P,Q}
    period isa P && return period
    n = value(period)
    if unit_size(Q) > unit_size(P)
        factor = div(unit_size(Q), unit_size(P))
        div(typemin(Int64), factor) <= n <= div(typemax(Int64), factor) || throw(InexactError(:convert, P, period))
        return P(n * factor)
    end
    divisor = div(unit_size(P), unit_size(Q))
    iszero(rem(n, divisor)) || throw(InexactError(:divexact, Int64, n / divisor))
    return P(div(n, divisor))
end

# The mean over the 400 years in which the calendar repeats.
const DAYS_PER_MONTH = 30.436875

"`Dates.days(x)` is the whole days of a period, or the number of a date's day. Months and years have their mean length."
days(period::P) where {P<:FixedPeriod} = count_of(Day, period, RoundToZero)
days(period::OtherPeriod) = unit_size(typeof(period)) * DAYS_PER_MONTH * value(period)

"`Dates.seconds(period)` is the length of a period in seconds."
seconds(period::Period) = value(Second(period))
seconds(period::P) where {P<:Union{Millisecond,Microsecond,Nanosecond}} =
    value(period) / div(unit_size(Second), unit_size(P))

"`Dates.toms(period)` is the length of a period in milliseconds, rounded to the nearest."
toms(period::FixedPeriod) = count_of(Millisecond, period, RoundNearest)
toms(period::Period) = 86_400_000 * days(period)

"`Dates.tons(period)` is the length of a period in nanoseconds."
tons(period::P) where {P<:FixedPeriod} = value(period) * unit_size(P)
tons(period::Period) = toms(period) * 1_000_000

function count_of(::Type{P}, period::Q, mode::RoundingMode) where {P,Q}
    unit_size(Q) >= unit_size(P) && return value(period) * div(unit_size(Q), unit_size(P))
    return div(value(period), div(unit_size(P), unit_size(Q)), mode)
end
