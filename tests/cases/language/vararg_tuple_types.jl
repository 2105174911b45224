f(::Tuple{Vararg{T,N}}) where {T,N} = (T, N)
g(x::NTuple{N,Any}, ys::Vararg{Int,N}) where {N} = N
h(xs::T...) where {T} = @isdefined(T) ? T : "none"
k(xs::Union{Int,String}...) = length(xs)
m(::Type{Tuple{A,Vararg{B}}}) where {A,B} = (A, B)
println(f((1, 2)), g((1, "a"), 1, 2), h(), h(1, 2), k(1, "a"), m(Tuple{Int,Vararg{String}}), applicable(h, 1, 2.0), Tuple{Vararg{Int,2}}, NTuple{4,Int}, NTuple{N,Int} where N)
