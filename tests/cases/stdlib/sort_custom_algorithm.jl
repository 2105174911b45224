# A program's own sorting algorithm, reversed orders, and the type of a sorted search's result.
using Base.Order
struct Exchange <: Base.Sort.Algorithm end
function Base.sort!(v::AbstractVector, from::Integer, to::Integer, ::Exchange, order::Ordering)
    println("exchanging ", from:to)
    for i in from:to, j in i+1:to
        lt(order, v[j], v[i]) && ((v[i], v[j]) = (v[j], v[i]))
    end
    return v
end
@show sort([3, -1, 2]; alg = Exchange(), by = abs, rev = true)
@show reverse(Forward) === Reverse reverse(Reverse) === Forward
@show sort([3, -4, 2]; order = reverse(By(abs))) sortperm([3, -4, 2]; order = reverse(By(abs, Reverse)))
@show sort(Union{}[]) typeof(searchsorted([1, 2, 3], 2, big(1), big(3), Forward))
@show typeof(searchsortedlast(Int128(1):Int128(5), 2))
println(try sortperm([1 2; 3 4]; dims = 3) catch e typeof(e) end)
