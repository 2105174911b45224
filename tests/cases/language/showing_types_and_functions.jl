# A stream's `:module` and `:compact` decide which paths a name needs. Closures are named after the function around them.
# tiers: auto
module Shapes
struct Square end
area() = 1
var"odd name"() = 2
+(a) = a
end
shown = (Shapes.Square, Vector{Shapes.Square}, Shapes.area, Shapes.var"odd name", typeof(Shapes.:+), Base.Fix1)
for context in (:limit => false, :compact => true, :compact => false, :module => Shapes)
    println(repr(shown; context))
end

make(n) = (x -> x + n, begin twice(x) = 2x end)
for f in make(1)
    println(repr(f), "  ", nameof(f), "  ", repr("text/plain", f))
end
println(repr.(((-) ∘ sin, cos ∘ (sin ∘ tan), !(cos ∘ !sin), !!isnan)))

a, b = TypeVar(:T), TypeVar(:T)
println(a === b, " ", UnionAll(a, UnionAll(b, Tuple{a,b})), " ", Tuple{:a,:a,:a,:a}, " ", Val{:(==)})
println(Base.uniontypes(Union{Int,Nothing,Float64}), " ", Union{Tuple{},Tuple{Int},Tuple{Int,Int,Vararg{Int}}})

loop = Any[1]
push!(loop, loop)
foreach(dump, (loop, Tuple{Int}, Any, Main, (), Core.svec(1), Pair.body.body))

describe(method) = println(first(split(string(method), " @")))
(square::Shapes.Square)(side, more::Int...) = side
pick(::Type{T}, x, y::Vararg{Int,2}) where {T} = 1
pick(::Type{T}, x::T, y::Vararg{Int,2}) where {T} = 2
foreach(describe, methods(Shapes.Square()))
foreach(describe, methods(pick))
println(length(methods(pick, Tuple{Type{Any},Any,Int,Int})))
