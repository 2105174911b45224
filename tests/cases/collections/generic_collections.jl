# The library's general methods work with the least that a collection can offer, and cut its display to fit.
# tiers: auto
using Test

println(sum(GenericArray([1 2; 3 4]) .* 2; dims = 1), " ", sort(GenericArray([3, 1, 2])), " ", GenericSet(Set([1])) == Set([1]))
println(sort(collect(replace!(GenericDict(Dict(1 => 2, 3 => 4)), (1 => 2) => (5 => 6)))))
println(maximum(map(GenericOrder, [2, 9, 4])).val)

struct Red
    text::String
end
Base.show(io::IO, red::Red) = print(io, "\e[31m", red.text, "\e[39m")
for size in ((24, 80), (24, 14), (4, 80))
    context = (:limit => true, :displaysize => size, :color => true)
    println(repr(sprint(show, MIME"text/plain"(), Dict(1 => Red("abcdefghij")); context)))
end
