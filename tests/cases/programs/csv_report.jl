# Writes a table to a file, reads it back and prints a report.
using Printf, Statistics

rows = [("Ada", "Research", 5200.5), ("Grace, Jr.", "Research", 6100.0), ("Linus", "Ops", 4300.25), ("Édith", "Ops", 3999.99)]
quoted(x) = x isa AbstractString && ',' in x ? "\"$x\"" : string(x)

mktempdir() do dir
    path = joinpath(dir, "staff.csv")
    open(path, "w") do io
        println(io, "name,team,salary")
        for row in rows
            join(io, quoted.(row), ',')
            write(io, '\n')
        end
    end
    println(basename(path), " ", splitext(path)[2], " ", filesize(path), " ", countlines(path))
    header, lines = Iterators.peel(eachline(path))
    names = Tuple(Symbol.(split(header, ",")))
    table = map(lines) do line
        cells = [strip(m.match, '"') for m in eachmatch(r"\"[^\"]*\"|[^,]+", line)]
        NamedTuple{names}((String(cells[1]), Symbol(cells[2]), parse(Float64, cells[3])))
    end
    println(table[2])
    width = maximum(r -> length(r.name), table)
    for (; name, salary) in sort(table; by=r -> r.salary, rev=true)
        @printf("%-*s | %9.2f | %5.1f%%\n", width, name, salary, 100salary / sum(r.salary for r in table))
    end
    for team in unique(r.team for r in table)
        pay = [r.salary for r in table if r.team == team]
        println("$team: $(round(mean(pay), digits=1)) ± $(round(std(pay), digits=1))")
    end
    try
        open(joinpath(dir, "absent.csv"))
    catch e
        println(e isa SystemError ? "cannot open" : "other")
    end
end
