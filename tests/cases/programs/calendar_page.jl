# Prints a month, and converts times and angles.
using Printf
const MONTHS = split("January February March April May June July August September October November December")
isleap(y) = y % 4 == 0 && (y % 100 ≠ 0 || y % 400 == 0)
daysin(y, m) = m == 2 ? 28 + isleap(y) : 31 - (m in (4, 6, 9, 11))
function weekday(y, m, d)
    y -= m < 3
    (y + fld(y, 4) - fld(y, 100) + fld(y, 400) + [0, 3, 2, 5, 0, 3, 5, 1, 4, 6, 2, 4][m] + d) % 7
end
center(s, w) = rpad(" "^((w - length(s)) ÷ 2) * s, w)

println(center("$(MONTHS[2]) 2024", 20), "|")
cells = [fill("  ", weekday(2024, 2, 1)); lpad.(1:daysin(2024, 2), 2)]
for week in Iterators.partition(cells, 7)
    println(join(week, " "))
end

function duration(seconds)
    parts = String[]
    for (unit, size) in zip(("wk", "d", "hr", "min", "sec"), reverse(cumprod([1, 60, 60, 24, 7])))
        n, seconds = fldmod(seconds, size)
        n > 0 && push!(parts, "$n $unit")
    end
    join(parts, ", ")
end
println.(duration.((7259, 86400, 6_000_000)))

todegrees(t) = sum(parse.(Int, split(t, ':')) .* [3600, 60, 1]) / 240
meanangle(ds) = mod(atand(sum(sind, ds), sum(cosd, ds)), 360)
s = round(Int, 240meanangle(todegrees.(["23:00:17", "23:40:20", "00:12:45", "00:17:19"])))
@printf("%02i:%02i:%02i\n", s ÷ 3600, s ÷ 60 % 60, s % 60)
for k in (0, 21.0, 373.15f0, 1 // 2)
    println(@sprintf("%8.2f K = %+8.2f °C = % 8.2f °F", k, k - 273.15, 1.8k - 459.67), "  ", typeof(k - 273))
end
