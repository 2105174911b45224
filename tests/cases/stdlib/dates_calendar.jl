# Dates and times: their parts, queries, adjusters and conversions.
using Dates

for date in (Date(2024, 2, 29), Date(2021, 1, 3), Date(2020, 12, 31), Date(1900, 3), Date(1), Date(12345, 12, 30))
    println(date, ' ', yearmonthday(date), ' ', Dates.value(date), ' ', dayname(date), ' ', monthabbr(date))
    println([f(date) for f in (week, dayofweek, dayofyear, dayofquarter, quarterofyear, daysinmonth, daysinyear)])
    println(isleapyear(date), ' ', dayofweekofmonth(date), ' ', daysofweekinmonth(date))
    println(join((f(date) for f in (firstdayofweek, lastdayofweek, lastdayofmonth, lastdayofquarter)), ' '))
    println(tonext(date, Friday), ' ', toprev(date, Sun; same = true), ' ', tolast(date, Mon; of = Year))
end
println(sum(n -> sum(yearmonthday(n)), -800_000:997:800_000), ' ', sum(week, 1:997:800_000))

t = DateTime(2020, 5, 17, 13, 45, 59, 20)
println((hour(t), minute(t), second(t), millisecond(t), Date(t), Time(t), Month(t), Date(t) + Time(1, 2)))
println((Date(Year(2020), Day(3)), DateTime(2020, 1, 1, 24), Time(12, 5, 0, 0, 0, 0, Dates.AM), Time(Minute(3))))
println((datetime2unix(t), datetime2julian(t), datetime2rata(t), unix2datetime(-1.2346), julian2datetime(0)))
println((typemin(Date), typemax(DateTime), typemax(Time), eps(t), zero(Date)))
println(tonext(d -> day(d) == 13 && dayofweek(d) == Fri, Date(t)), ' ', Time(x -> minute(x) == 5, 3))
println(Date(t) < t, ' ', Date(t) == DateTime(2020, 5, 17), ' ', length(Set([t, t + Day(0), t + Day(1)])))
println(abs(now(UTC) - unix2datetime(time())) < Minute(1), ' ', today() isa Date)

for make in (() -> Date(2021, 2, 29), () -> Date(2021, 0), () -> DateTime(1, 1, 1, 24, 1), () -> Time(1, 60),
        () -> tonext(d -> false, t; limit = 3))
    try
        make()
    catch e
        println(e)
    end
end
