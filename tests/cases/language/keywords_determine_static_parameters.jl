f(; x::T = 1) where {T} = T
g(a::S; by::F = identity, scale::S = one(S), items::Vector{E} = [a]) where {S,F<:Function,E} = (S, F, E, by(a) * scale)
function h(n; ty::Type{T} = Int, rest...)::T where {T<:Real}
    n += length(rest)
    n > 5 && return 0
    n
end
k(; v::V) where {T,V<:AbstractVector{T}} = T
struct Box{T}
    x::T
    Box(; x::T = 0) where {T} = new{T}(x)
end
println(f(), f(x = 2.0), g(2), g(2.0; by = sqrt, items = ["a"]), h(1), h(1; ty = Float32, z = 1), h(9; ty = Float64), k(v = 1:2), Box(x = 'c'))
try h(1; ty = String) catch e; println(typeof(e)) end
