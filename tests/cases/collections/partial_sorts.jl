# A partial sort places just what a whole one would, and a program's own algorithm gets plain orders.
# tiers: auto
scrambled = [mod(i * 7919, 1009) - 500 for i in 1:700]
for v in (scrambled, scrambled .* 10^9 ./ 3, (scrambled .% Int8), Int32.(scrambled))
    for options in ((;), (; rev = true), (; by = -))
        sorted, order = sort(v; options...), sortperm(v; options...)
        print(issorted(sorted; options...) && all((1, 350, 690:700, 5:2:9)) do k
            partialsort(v, k; options...) == sorted[k] && partialsortperm(v, k; options...) == order[k]
        end, " ")
    end
    println()
end

println(signbit.(sort([NaN, 1.0, -NaN]; rev = true)), sortperm(3:-1:1), insorted(2, 3:-1:1), issorted(5:-1:5))

struct Selection <: Base.Sort.Algorithm end
function Base.sort!(v::AbstractVector, from::Integer, to::Integer, ::Selection, order::Base.Ordering)
    for i in from:to, j in i+1:to
        Base.lt(order, v[j], v[i]) && ((v[i], v[j]) = (v[j], v[i]))
    end
    return v
end
println(sort([2, 3, 1]; alg = Selection(), rev = true), sortperm([2, 2, 1, 2]; alg = Selection()))

struct Unfinished <: Base.Sort.Algorithm end
println(try sort([2, 1]; alg = Unfinished()) catch problem typeof(problem) end)
