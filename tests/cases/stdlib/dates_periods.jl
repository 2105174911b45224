# Periods, their sums, and arithmetic and rounding with them.
using Dates

println(Day(1), ", ", Hour(-2), ", ", Day(1) + Month(2) - Second(3), ", ", Dates.CompoundPeriod())
println((Day(6) / 2, Day(1) / Hour(5), 3Week(2), div(Week(1), Day(2)), mod(Day(-1), Hour(5)), gcd(Day(4), Day(6))))
println((Hour(Day(2)), Year(Month(24)), Day("3"), convert(Hour, Day(1) + Hour(1)), Dates.toms(Year(1))))
println((Day(1) == Hour(24), Day(0) == Month(0), Day(30) == Month(1), hash(Week(1)) == hash(Day(7))))
println(Day(1) + Hour(1) == Hour(25), ' ', Day(1) + Hour(1) < Day(2), ' ', Quarter(1) + Month(1) == Month(4))
for period in (Millisecond(987_654_321), Month(17), Hour(1) - Minute(1), Month(1) - Day(400) + Hour(3), Quarter(5),
        Year(1) - Quarter(1), Quarter(1) - Month(13))
    println(canonicalize(period))
end

date, t = Date(2020, 1, 30), DateTime(2020, 5, 17, 13, 45, 30)
println(join((date + Month(1), date + Day(1) + Month(1), (date + Day(2)) + Month(1), date - Quarter(9)), ' '))
println(join((t + Year(1), t - Microsecond(1500), t - DateTime(2020), date - Date(2019), Time(23) + Hour(2)), ' '))
println([date, date + Week(1)] .- date, ' ', sum([Day(1), Day(2)]), ' ', date + missing)
for precision in (Year(7), Quarter, Month(5), Week(2), Day, Hour(7), Minute(15), Minute)
    println(floor(t, precision), ' ', ceil(t, precision), ' ', round(t, precision))
end
println((round(Hour(36), Day), floor(Day(2), Hour(5)), trunc(t, Month), floor(Date, t, Year)))
println((round(Time(23, 10), Hour), round(Time(23, 40), Hour), ceil(Time(5, 5), Minute(7))))

for fail in (() -> Day(Hour(25)), () -> Day(3) / 2, () -> Day(1) < Month(1), () -> date + Hour(1),
        () -> floor(t, Day(0)), () -> Nanosecond(typemax(Day)))
    try
        fail()
    catch e
        println(nameof(typeof(e)))
    end
end
sleep(Millisecond(1))
