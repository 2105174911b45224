println(Vector{T} where T<:Real, " ", (Pair{A,B} where {A,B<:A}){Real}, " ", Tuple{T,T} where T, " ", [Int, Real] isa Vector{T} where T<:Type)
f(T) = Vector{S} where S<:T
println(f(Integer), " ", (x::(Vector{T} where T) -> 1)([1]), " ", Union{Int,T} where T<:AbstractString, " ", Dict{<:Any,>:Int})
