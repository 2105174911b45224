# Conversion between dates, times and other counts of time, and the clock.

export now, today, unix2datetime, datetime2unix, rata2datetime, datetime2rata, julian2datetime, datetime2julian

Date(t::TimeType) = convert(Date, t)
DateTime(t::TimeType) = convert(DateTime, t)
Time(t::TimeType) = convert(Time, t)

convert(::Type{Date}, t::DateTime) = Date(UTD(days(t)))
convert(::Type{DateTime}, date::Date) = DateTime(UTM(value(date) * MILLISECONDS_PER_DAY))
convert(::Type{Time}, t::DateTime) = Time(Nanosecond(nanoseconds_of_day(t)))

convert(::Type{Date}, period::Day) = Date(UTInstant(period))
convert(::Type{DateTime}, period::Millisecond) = DateTime(UTInstant(period))
convert(::Type{Day}, date::Date) = date.instant.periods
convert(::Type{Millisecond}, t::DateTime) = t.instant.periods

promote_rule(::Type{Date}, ::Type{DateTime}) = DateTime

# The values of 1970-01-01, of noon on -4713-11-24, and of 0000-01-01.
const UNIXEPOCH = 62_135_683_200_000
const JULIANEPOCH = -148_731_076_800_000
const DATEEPOCH = -365
const DATETIMEEPOCH = DATEEPOCH * MILLISECONDS_PER_DAY

"`unix2datetime(seconds)` is the `DateTime` that many seconds after the start of 1970."
unix2datetime(x::Real) = DateTime(UTM(UNIXEPOCH + trunc(Int64, Int64(1000) * x)))

"`datetime2unix(t)` is the number of seconds since the start of 1970, as a `Float64`."
datetime2unix(t::DateTime) = (value(t) - UNIXEPOCH) / 1000

"`rata2datetime(number)` is the start of the day with that number, where 0001-01-01 is day 1."
rata2datetime(number::Real) = DateTime(Date(UTD(number)))

"`datetime2rata(t)` is the number of its day, where 0001-01-01 is day 1."
datetime2rata(t::TimeType) = days(t)

"`julian2datetime(days)` is the `DateTime` that many days after noon on -4713-11-24."
julian2datetime(x::Real) = DateTime(UTM(JULIANEPOCH + round(Int64, MILLISECONDS_PER_DAY * x)))

"`datetime2julian(t)` is the number of days since noon on -4713-11-24, as a `Float64`."
datetime2julian(t::DateTime) = (value(t) - JULIANEPOCH) / MILLISECONDS_PER_DAY

"`Dates.epochdays2date(days)` is the date that many days after 0000-01-01, from which rounding counts."
epochdays2date(count::Integer) = Date(UTD(DATEEPOCH + count))

"`Dates.date2epochdays(date)` is the number of days since 0000-01-01."
date2epochdays(date::Date) = value(date) - DATEEPOCH

"`Dates.epochms2datetime(milliseconds)` is the `DateTime` that many milliseconds after the start of the year 0."
epochms2datetime(count::Integer) = DateTime(UTM(DATETIMEEPOCH + count))

"`Dates.datetime2epochms(t)` is the number of milliseconds since the start of the year 0."
datetime2epochms(t::DateTime) = value(t) - DATETIMEEPOCH

"`now()` is the current `DateTime` in the system's time zone, and `now(UTC)` in UTC."
function now()
    seconds = time()
    return unix2datetime(seconds + Core.clock_offset(seconds))
end
now(::Type{UTC}) = unix2datetime(time())

"`today()` is the current `Date` in the system's time zone."
today() = Date(now())
