# Tables as vectors of named tuples: grouping, sorting and summarising.
using Statistics
csv = """name,team,score,age
ana,red,91.5,21
bo,blue,78,
cy,red,85,23
di,blue,78,20
ed,green,,22"""
header, rows... = split.(split(csv, '\n'), ',')
cell(s) = isempty(s) ? missing : something(tryparse(Int, s), tryparse(Float64, s), String(s))
table = [NamedTuple{Tuple(Symbol.(header))}(Tuple(cell.(r))) for r in rows]
println(table[2])
scores = getproperty.(table, :score)
println(scores, " ", mean(skipmissing(scores)), " ", count(ismissing, scores), " ", findall(ismissing, scores))
teams = Dict{String,Vector{String}}()
for (; name, team) in table
    push!(get!(() -> String[], teams, team), name)
end
for (team, members) in sort(collect(teams))
    println(rpad(team, 6), join(members, ", ", " and "))
end
ranked = sort(filter(r -> !ismissing(r.score), table); by=r -> (-r.score, r.name))
println(map(r -> r.name, ranked), " ", argmax(r -> r.score, ranked).name)
println(merge(table[1], (; score=0, late=true)), " ", keys(table[1]), " ", values(table[3]))
columns = map(collect, zip(((r.name, r.age) for r in table)...))
println(columns[1], collect(skipmissing(columns[2])))
display(permutedims(reduce(hcat, [[r.name, r.score] for r in table])))
println(sort(scores; rev=true), sortperm(scores), coalesce.(scores, 0) .>= 80, unique(r -> r.team, table) .|> first)
