# The paths that move or reduce many elements at once agree with doing so one by one.
# tiers: auto
a = [mod(7i + 13j * k, 31) - 15.0 for i in 1:40, j in 1:3, k in 1:2]
slowly(x) = Any[item for item in x]
for d in 1:4, reduction in (sum, maximum, (x; dims) -> minimum(abs, x; dims), (x; dims) -> sum(abs2, x; dims))
    print(reduction(a; dims = d) == reduction(slowly(a); dims = d) ? '.' : '!')
end
println(" ", maximum(a), " ", minimum([vec(a); NaN]), " ", sum(abs2, a), " ", sum(view(a, :, 2:3, 2)))
println(a[2:39, 2, :] == slowly(a)[collect(2:39), 2, :], " ", permutedims(a, (3, 1, 2))[2, 7, 3] == a[7, 3, 2])

v = collect(1:9)
println(copyto!(view(v, 3:8), view(v, 1:6)), circshift(v, -2), repeat([1, 2], 3), repeat(1:0, 2), diff(v))
println(sum(Iterators.flatten([Int[], [1, 2], Int[], [3]])), " ", foldl(=>, (j for i in 1:3 for j in 2:i)))

squares = Dict(i => i^2 for i in 1:40)
delete!(squares, 2)
even = filter(entry -> iseven(entry.first), squares)
println(length(even), " ", even[40], " ", haskey(even, 2), " ", sort(collect(filter(>(37), Set(keys(squares))))))
println(length(sizehint!(filter!(entry -> entry.first < 4, sizehint!(squares, 1000)), 1)), " ", squares[3])

t = (1, 2.0, 'c', "d", :e, 6)
println(t[2:4], t[2:6], t[3:2], map(+, (1, 2), (3, 4), (5, 6, 7)), cumsum((1, 2.0, 3)), NTuple{2,Int}(3:9))

record = @NamedTuple{a::Union{Int,Nothing}, b::Real}((1, 2))
println(typeof(merge(record, (b = 1.0, c = 2))), " ", typeof(record[(:b,)]))

mask = a[:, :, 1] .> 13
println(a[mask, 2], view(a, mask, :)[1, :], hvncat((2,), true, 1, 2), hvncat(0, 1), symdiff([1, 2, 3], [2], [2, 4]))
