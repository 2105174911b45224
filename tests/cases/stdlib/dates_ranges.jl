# Ranges of dates, times and periods.
using Dates

for r in (Date(2020, 1, 31):Month(1):Date(2020, 5, 15), Date(2020, 2, 27):Date(2020, 3, 1),
        Date(2024, 2, 29):Year(-1):Date(2020), Date(2021):Week(1):Date(2020), Time(1):Minute(50):Time(4),
        DateTime(2020):Hour(10):DateTime(2020, 1, 2), Day(1):Day(2):Day(6), Hour(3):Hour(-2):Hour(-2))
    println(r, ' ', length(r), ' ', isempty(r), ' ', issorted(r), ' ', sortperm(r))
    println(join(r, ", "))
    isempty(r) && continue
    println(r[end], ' ', r[2] in r, ' ', r[2] + step(r) * 10 in r, ' ', extrema(r), ' ', reverse(r), ' ', r[2:3])
end

year2020 = Date(2020):Day(1):Date(2020, 12, 31)
println(filter(d -> day(d) == 13 && dayofweek(d) == Friday, year2020))
println(year2020 + Week(1), ' ', intersect(year2020, Date(2020, 12, 20):Day(5):Date(2022)))
println(findfirst(==(Date(2020, 3)), year2020), ' ', searchsortedfirst(year2020, Date(2020, 3)))
println(collect(range(Date(2020, 1, 31); step = Month(1), length = 3)))
println(range(Date(2020); step = Day(1), length = 366) == year2020)
println((1:3) * Second(5), ' ', sum(Day(1):Day(1):Day(100)), ' ', (Day(2):Day(2):Day(6)) / Day(2))
