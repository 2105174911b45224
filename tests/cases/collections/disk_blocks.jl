# Moving items within one vector.
sizes = parse.(Int, collect("2333133"))
disk = reduce(vcat, fill(isodd(i) ? i ÷ 2 : nothing, n) for (i, n) in enumerate(sizes))
println(disk)
while (gap = findfirst(isnothing, disk)) !== nothing
    x = pop!(disk)
    gap <= length(disk) && (disk[gap] = x)
end
println(join(disk), " ", sum(disk .* (0:length(disk)-1)))
mix = collect(enumerate([1, 2, -3, 3, -2, 0, 4]))
for item in copy(mix)
    i = findfirst(==(item), mix)
    insert!(deleteat!(mix, i), mod1(i + item[2], length(mix)), item)
end
println(last.(mix))
cups = [3, 8, 9, 1, 2, 5, 4]
held = splice!(cups, 2:4)
splice!(cups, 3:2, held)
println(circshift!(cups, -1), keepat!(copy(cups), cups .> 3), prepend!(unique!(sort!(cups .÷ 2)), -1))
