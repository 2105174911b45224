# The Gregorian calendar, and the parts of dates and times.
#
# Days are numbered from 1 at 0001-01-01. The formulas count years from March, which puts the leap day last and makes
# the lengths of the months repeat every five months, or 153 days.

export year, month, week, day, dayofmonth, hour, minute, second, millisecond, microsecond, nanosecond
export yearmonth, monthday, yearmonthday, isleapyear, daysinmonth, daysinyear, dayofyear
export dayofweek, dayofweekofmonth, daysofweekinmonth, quarterofyear, dayofquarter

const DAYS_PER_400_YEARS = 146_097
const DAYS_FROM_MARCH_TO_JANUARY = 306

# The number of a day.
function totaldays(y::Integer, m::Integer, d::Integer)
    years, months = m <= 2 ? (y - 1, m + 9) : (y, m - 3)
    return days_in_years(years) + div(153 * months + 2, 5) + d - DAYS_FROM_MARCH_TO_JANUARY
end

days_in_years(years::Integer) = 365 * years + fld(years, 4) - fld(years, 100) + fld(years, 400)

days(date::Date) = value(date)
days(t::DateTime) = fld(value(t), MILLISECONDS_PER_DAY)

"`yearmonthday(date)` is the tuple of its year, month and day."
function yearmonthday(number::Integer)
    cycles, in_cycle = fldmod(number + DAYS_FROM_MARCH_TO_JANUARY - 1, DAYS_PER_400_YEARS)
    leap_days = div(in_cycle, 1460) - div(in_cycle, 36_524) + div(in_cycle, 146_096)
    years = div(in_cycle - leap_days, 365)
    in_year = in_cycle - days_in_years(years)
    months = div(5 * in_year + 2, 153)
    y, d = 400 * cycles + years, in_year - div(153 * months + 2, 5) + 1
    return months < 10 ? (y, months + 3, d) : (y + 1, months - 9, d)
end
yearmonthday(t::TimeType) = yearmonthday(days(t))

# A date, or the number of a day.
const Dated = Union{TimeType,Integer}

"`yearmonth(date)` is the tuple of its year and month."
yearmonth(t::Dated) = (year(t), month(t))

"`monthday(date)` is the tuple of its month and day."
monthday(t::Dated) = (month(t), day(t))

"`year(date)` is its year."
year(t::Dated) = yearmonthday(t)[1]

"`month(date)` is its month, from 1 to 12."
month(t::Dated) = yearmonthday(t)[2]

"`day(date)` is its day of the month."
day(t::Dated) = yearmonthday(t)[3]

"`dayofmonth(date)` is the same as `day(date)`."
dayofmonth(t::TimeType) = day(t)

"`quarterofyear(date)` is its quarter, from 1 to 4."
quarterofyear(t::Dated) = div(month(t) + 2, 3)
quarter(t::Dated) = quarterofyear(t)

"`week(date)` is its week by ISO 8601, in which week 1 is the one with the first Thursday of the year."
function week(number::Integer)
    thursday = number - dayofweek(number) + Thursday
    return div(thursday - totaldays(year(thursday), 1, 1), 7) + 1
end
week(t::TimeType) = week(days(t))

const Clocked = Union{DateTime,Time}

nanoseconds_of_day(t::DateTime) = mod(value(t), MILLISECONDS_PER_DAY) * 1_000_000
nanoseconds_of_day(t::Time) = value(t)

"`hour(t)` is the hour of a `DateTime` or a `Time`, from 0 to 23."
hour(t::Clocked) = div(nanoseconds_of_day(t), unit_size(Hour))

"`minute(t)` is the minute of a `DateTime` or a `Time`."
minute(t::Clocked) = rem(div(nanoseconds_of_day(t), unit_size(Minute)), 60)

"`second(t)` is the second of a `DateTime` or a `Time`."
second(t::Clocked) = rem(div(nanoseconds_of_day(t), unit_size(Second)), 60)

"`millisecond(t)` is the millisecond of a `DateTime` or a `Time`."
millisecond(t::Clocked) = rem(div(nanoseconds_of_day(t), unit_size(Millisecond)), 1000)

"`microsecond(t)` is the microsecond of a `Time`, from 0 to 999."
microsecond(t::Time) = rem(div(value(t), 1000), 1000)

"`nanosecond(t)` is the nanosecond of a `Time`, from 0 to 999."
nanosecond(t::Time) = rem(value(t), 1000)

period_count(::Type{Year}, t::Union{Date,DateTime}) = year(t)
period_count(::Type{Quarter}, t::Union{Date,DateTime}) = quarterofyear(t)
period_count(::Type{Month}, t::Union{Date,DateTime}) = month(t)
period_count(::Type{Week}, t::Union{Date,DateTime}) = week(t)
period_count(::Type{Day}, t::Union{Date,DateTime}) = day(t)
period_count(::Type{Hour}, t::Clocked) = hour(t)
period_count(::Type{Minute}, t::Clocked) = minute(t)
period_count(::Type{Second}, t::Clocked) = second(t)
period_count(::Type{Millisecond}, t::Clocked) = millisecond(t)
period_count(::Type{Microsecond}, t::Time) = microsecond(t)
period_count(::Type{Nanosecond}, t::Time) = nanosecond(t)

"`isleapyear(date_or_year)` says whether the year has 366 days."
isleapyear(y::Integer) = rem(y, 4) == 0 && (rem(y, 100) != 0 || rem(y, 400) == 0)
isleapyear(t::TimeType) = isleapyear(year(t))

"`daysinyear(date_or_year)` is 366 for a leap year, and otherwise 365."
daysinyear(t::Union{TimeType,Integer}) = isleapyear(t) ? 366 : 365

"`daysinmonth(date)` or `daysinmonth(year, month)` is the length of the month."
daysinmonth(y::Integer, m::Integer) = (31, isleapyear(y) ? 29 : 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31)[m]
daysinmonth(t::TimeType) = daysinmonth(yearmonth(t)...)

"`dayofyear(date)` counts from 1 on the first of January."
dayofyear(y::Integer, m::Integer, d::Integer) = totaldays(y, m, d) - totaldays(y, 1, 0)
dayofyear(t::TimeType) = dayofyear(yearmonthday(t)...)

"`dayofquarter(date)` counts from 1 on the first day of the quarter."
dayofquarter(t::TimeType) = days(t) - days(firstdayofquarter(t)) + 1

"`dayofweek(date)` counts from 1 on Monday to 7 on Sunday."
dayofweek(number::Integer) = mod1(number, 7)
dayofweek(t::TimeType) = dayofweek(days(t))

"`dayofweekofmonth(date)` is 1 for the first such weekday of the month, 2 for the second, and so on."
dayofweekofmonth(t::TimeType) = cld(day(t), 7)

"`daysofweekinmonth(date)` is how often its day of the week occurs in its month."
daysofweekinmonth(t::TimeType) = dayofweekofmonth(t) + div(daysinmonth(t) - day(t), 7)

ismonday(t::TimeType) = dayofweek(t) == Monday
istuesday(t::TimeType) = dayofweek(t) == Tuesday
iswednesday(t::TimeType) = dayofweek(t) == Wednesday
isthursday(t::TimeType) = dayofweek(t) == Thursday
isfriday(t::TimeType) = dayofweek(t) == Friday
issaturday(t::TimeType) = dayofweek(t) == Saturday
issunday(t::TimeType) = dayofweek(t) == Sunday
