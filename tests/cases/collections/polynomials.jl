# A number-like type over a coefficient vector.
struct Poly{T<:Number}
    c::Vector{T}
    Poly(c::AbstractVector{T}) where {T} = new{T}(c[1:something(findlast(!iszero, c), 1)])
end
Base.length(p::Poly) = length(p.c)
Base.getindex(p::Poly{T}, i) where {T} = get(p.c, i + 1, zero(T))
Base.:+(p::Poly, q::Poly) = Poly([p[i] + q[i] for i in 0:max(length(p), length(q))-1])
function Base.:*(p::Poly{S}, q::Poly{T}) where {S,T}
    out = zeros(promote_type(S, T), length(p) + length(q) - 1)
    for (i, a) in enumerate(p.c)
        out[i:i+length(q)-1] += a * q.c
    end
    Poly(out)
end
Base.zero(::Type{Poly{T}}) where {T} = Poly([zero(T)])
Base.zero(p::Poly) = zero(typeof(p))
Base.one(::Type{Poly{T}}) where {T} = Poly([one(T)])
Base.:(==)(p::Poly, q::Poly) = p.c == q.c
Base.broadcastable(p::Poly) = Ref(p)
Base.show(io::IO, p::Poly) = join(io, ("$(c)x^$(i-1)" for (i, c) in pairs(p.c) if c != 0), " + ")
(p::Poly)(x) = foldr((c, acc) -> c + x * acc, p.c)
derivative(p) = Poly(p.c[2:end] .* (1:length(p)-1))
p = prod(Poly([-r, 1]) for r in 1:3)
println(p, " | ", derivative(p), " | ", p.(0:4), " | ", sum([p, p]), " | ", prod(Poly{Int}[]))
println([p, derivative(p)] .* Poly([0, 1//2]))
display([Poly([1]) Poly([0, 1]); Poly([2]) Poly([3])] * [Poly([1, 1]), Poly([2])])
println(zeros(Poly{Int}, 2) == fill(Poly([0]), 2), " ", cumsum([Poly([1]), Poly([0, 2])]))
