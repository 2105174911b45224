struct V; x::Int; end
Base.:+(a::V, b::V) = V(a.x + b.x)
Base.:+(a::V, b::V, c::V) = "three"
Base.:<(a::V, b::V) = a.x < b.x
Base.:(<<)(a::V, n::Int) = V(a.x << n)
Base.:∘(a::V, b::V) = "compose"
Base.:~(a::V) = "tilde"
Base.getindex(a::V) = a.x
Base.getindex(a::V, i...; k = 0) = (i, k)
Base.vcat(a::V...) = "vcat"
Base.hcat(a::V...) = "hcat"
Base.hvcat(rows::Tuple{Vararg{Int}}, a::V...) = rows
Base.getindex(::Type{V}, xs...) = "typed"
Base.lastindex(::V, d) = -d
++(a, b) = vcat(a, b)
~(a, b) = "a ~ b"
..(a, b) = a:b
f <| x = f(x)
var"'ᵀ"(x) = "transposed"
v = V(1)
println(v + v, v + v + v, v > V(0), v <= v, v << 2, v ∘ v, v[], v[1, end], v[1, k = 2], [v; v], [v v], [v v; v], V[1], [1] ++ [2], 1 ~ 2, 1..3, abs <| -1, v'ᵀ)
