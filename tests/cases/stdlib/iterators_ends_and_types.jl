# The last items, element types and sizes of lazy iterators.
using Base.Iterators
@show collect(Iterators.reverse(eachindex("aβc"))) last(flatten((1:2, 4:5))) last(repeated(3))
@show eltype(flatten((1:2, [3]))) eltype(flatten(([1], [2.0]))) eltype(flatten(())) collect(flatten(([1], [2.0])))
@show first(countfrom([0, 0], [0.5, 1.0]), 2) first(countfrom('a', 2), 2)
@show Base.IteratorSize(Iterators.Stateful(countfrom())) length(product(1:2, 1:3))
println(try length(product(1:typemax(Int), 1:2)) catch e typeof(e) end)
println(try size(product(1:2, countfrom())) catch e typeof(e) end)
