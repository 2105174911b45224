# Printing, formatting and parsing of dates and times.
using Dates

t = DateTime(2020, 1, 2, 0, 4, 5, 60)
for x in (t, Date(-20), Time(1, 2, 3, 0, 5), Day(2), Day(1) + Hour(1), [Date(t)], [Time(t)], [Day(1) Day(200)],
        [Day(1), Month(1)], Dict(Date(t) => Hour(1)), RFC1123Format)
    println(x, " | ", repr(x), " | ", repr("text/plain", x))
end

for form in ("y yy yyyyy Y YY", "s sss ssss", "I:MM p", "e E u U", "yyyymmdd\\THHMMSS", "d\\d, m\\\\m", "yyyy年m月")
    println(Dates.format(t, form))
end
println(Dates.format(t, RFC1123Format), ' ', Dates.format.([t, t + Day(1)], dateformat"d/m"))

for (T, text, form) in ((Date, "2020-1", "y-m-d"), (Date, "20200229", "yyyymmdd"), (Date, "-44 MAR 15", "y u d"),
        (Time, "12:30 am", "I:M p"), (Time, "1.5", "S.s"), (DateTime, "Monday, 4 May 2020 7h", "E, d U y Hh"),
        (Date, "2020/01", "y-m"), (Date, "2020-01x", "y-m"), (Date, "2021-02-29", "y-m-d"), (Date, "", "y"),
        (Time, "1.0001", "S.s"), (Date, "Foo", "u"), (Time, "13 PM", "I p"))
    print(tryparse(T, text, DateFormat(form)), ' ')
    try
        println(T(text, form))
    catch e
        println(e.msg)
    end
end
println((Date("2020-02-03"), DateTime("2020-02-03T04:05:06.7"), Time("04:05"), tryparse(DateTime, "2020-02-03 04")))

Dates.LOCALES["numbered"] = Dates.DateLocale(["Mois" * c for c in 'a':'l'], ["É" * c for c in 'a':'l'],
    ["Jour" * c for c in 'a':'g'], ["J" * c for c in 'a':'g'])
println(Dates.format(t, "E u"; locale = "numbered"), ' ', Date("éc 2020", "u y"; locale = "numbered"))
