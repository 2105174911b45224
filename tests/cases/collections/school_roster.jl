# A dictionary of sorted vectors, and a tournament table.
roster = Dict{Int,Vector{String}}()
for (name, grade) in ["Zoe" => 2, "Al" => 2, "Bo" => 1, "Al" => 1]
    any(names -> name in names, values(roster)) || sort!(push!(get!(roster, grade, []), name))
end
println(reduce(vcat, roster[g] for g in sort(collect(keys(roster)))), get(roster, 5, String[]), sort(collect(roster), by=first))
table = Dict{String,Vector{Int}}()
for (a, b, result) in split.(["A;B;win", "B;C;draw", "C;A;loss"], ';')
    outcome = ["win", "draw", "loss"] .== result
    mergewith!(+, table, Dict(a => outcome, b => reverse(outcome)))
end
for (team, wdl) in sort!(collect(table); by=((t, r),) -> (-[3, 1, 0]'r, t))
    println(join([team; sum(wdl); wdl; 3wdl[1] + wdl[2]], " | "))
end
