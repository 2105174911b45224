println(typeof(Int), typeof(Union{Int,Nothing}), typeof(Pair), typeof(typeof), typeof((Int, 1)), typeof(Int => 1))
f(::Type{T}) where {T} = T
g(t::Tuple) = f(t[1])
println(g((Int, 1)), Type{Int} <: DataType, Int isa Type{Int}, (Int,) isa Tuple{Type{Int}}, (Int,) isa Tuple{DataType})
