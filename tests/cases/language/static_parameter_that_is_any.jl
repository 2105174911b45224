f(::Type{Tuple{K,V}}) where {K,V} = (K, V)
g(::Vector{T}, ::T) where {T} = T
h(::Type{<:Pair{K}}) where {K} = K
println(f(Tuple{Any,Int}), g(Any[], 1), h(Pair{Any,Int}))
