# A number type of a program inside arrays, matrix products and solves.
using LinearAlgebra
struct Dual{T<:Real} <: Real
    v::T
    d::T
end
Dual(v::Real, d::Real) = Dual(promote(v, d)...)
Dual{T}(x::Real) where {T<:Real} = Dual{T}(x, 0)
Dual{T}(x::Dual) where {T<:Real} = Dual{T}(x.v, x.d)
Base.promote_rule(::Type{Dual{T}}, ::Type{S}) where {T,S<:Real} = Dual{promote_type(T, S)}
Base.:+(a::Dual, b::Dual) = Dual(a.v + b.v, a.d + b.d)
Base.:-(a::Dual, b::Dual) = Dual(a.v - b.v, a.d - b.d)
Base.:-(a::Dual) = Dual(-a.v, -a.d)
Base.:*(a::Dual, b::Dual) = Dual(a.v * b.v, a.d * b.v + a.v * b.d)
Base.:/(a::Dual, b::Dual) = Dual(a.v / b.v, (a.d * b.v - a.v * b.d) / b.v^2)
Base.:<(a::Dual, b::Dual) = a.v < b.v
Base.:(==)(a::Dual, b::Dual) = a.v == b.v
Base.iszero(a::Dual) = iszero(a.v)
Base.isnan(a::Dual) = isnan(a.v)
Base.isfinite(a::Dual) = isfinite(a.v)
Base.abs(a::Dual) = a.v < 0 ? -a : a
Base.show(io::IO, a::Dual) = print(io, a.v, "+", a.d, "ε")
gradient(f, x) = [f(Dual.(x, eachindex(x) .== i)).d for i in eachindex(x)]
A = [2.0 1; 1 4]
println(gradient(x -> x' * A * x, [1.0, 2.0]), gradient(prod, [2.0, 3, 4]), gradient(x -> sum(abs2, A * x .- 1), [0.0, 0]), gradient(x -> x ⋅ x, [1.0, 2]))
M = [Dual(2.0, 1.0) 1; 1 4]
println(det(M), " ", tr(M^2), " ", M \ [2, 1], " ", zeros(Dual{Float64}, 1), " ", sort(vec(M), lt=<), " ", cumprod(M[:, 1]))
struct Mod{p} <: Number
    n::Int
    Mod{p}(n::Integer) where {p} = new{p}(mod(n, p))
end
Base.promote_rule(::Type{Mod{p}}, ::Type{<:Integer}) where {p} = Mod{p}
for op in (:+, :-, :*)
    @eval Base.$op(a::Mod{p}, b::Mod{p}) where {p} = Mod{p}($op(a.n, b.n))
end
Base.show(io::IO, m::Mod) = print(io, m.n)
F = Mod{1000}.([1 1; 1 0])
println((F^100)[1, 2], " ", F + I, " ", sum(F), " ", 3F, " ", one(F))
display(F^7)
