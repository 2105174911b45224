import Base: +, -, *, ^, ==, divrem, show, zero, one, convert, promote_rule

struct Mod{P} <: Integer
    n::Int
    Mod{P}(n::Integer) where {P} = new(mod(n, P))
end
Mod{P}(x::Mod{P}) where {P} = x
promote_rule(::Type{Mod{P}}, ::Type{<:Union{Int,Bool}}) where {P} = Mod{P}
for op in (:+, :-, :*)
    @eval $op(a::Mod{P}, b::Mod{P}) where {P} = Mod{P}($op(a.n, b.n))
end
-(a::Mod{P}) where {P} = Mod{P}(-a.n)
Base.inv(a::Mod{P}) where {P} = Mod{P}(invmod(a.n, P))
Base.:/(a::Mod{P}, b::Mod{P}) where {P} = a * inv(b)
show(io::IO, a::Mod) = print(io, a.n)

struct Poly{T<:Number}
    coeffs::Vector{T}
    function Poly(coeffs::AbstractVector{T}) where {T<:Number}
        last = findlast(!iszero, coeffs)
        new{T}(coeffs[1:something(last, 0)])
    end
end
degree(p::Poly) = length(p.coeffs) - 1
Base.getindex(p::Poly{T}, i) where {T} = get(p.coeffs, i + 1, zero(T))
(p::Poly)(x) = foldr((c, acc) -> muladd(acc, x, c), p.coeffs; init = zero(x))
one(::Poly{T}) where {T} = Poly([one(T)])
Base.iszero(p::Poly) = isempty(p.coeffs)
p::Poly == q::Poly = p.coeffs == q.coeffs
+(p::Poly, q::Poly) = Poly([p[i] + q[i] for i in 0:max(degree(p), degree(q))])
+(p::Poly, c::Number) = p + Poly([c])
-(p::Poly) = Poly(-p.coeffs)
-(p::Poly, q) = p + -q
*(c::Number, p::Poly) = Poly(c .* p.coeffs)
function *(p::Poly{S}, q::Poly{T}) where {S,T}
    out = zeros(promote_type(S, T), max(0, degree(p) + degree(q) + 1))
    for (i, a) in enumerate(p.coeffs), (j, b) in enumerate(q.coeffs)
        out[i+j-1] += a * b
    end
    Poly(out)
end
^(p::Poly, n::Integer) = n == 0 ? one(p) : prod(Iterators.repeated(p, n))
function divrem(p::Poly{T}, d::Poly{T}) where {T}
    q = zeros(T, max(degree(p) - degree(d) + 1, 0))
    while degree(p) >= degree(d)
        shift, k = degree(p) - degree(d), p[degree(p)] / d[degree(d)]
        q[shift+1] = k
        p -= Poly([zeros(T, shift); k * d.coeffs])
    end
    Poly(q), p
end
Base.adjoint(p::Poly) = Poly([i * p[i] for i in 1:degree(p)])
function show(io::IO, p::Poly)
    terms = ["$(isone(c) && i > 0 ? "" : c)$(i == 0 ? "" : i == 1 ? "x" : "x^$i")" for (i, c) in zip(Iterators.countfrom(0), p.coeffs) if !iszero(c)]
    print(io, isempty(terms) ? "0" : replace(join(reverse(terms), " + "), "+ -" => "- "))
end

x = Poly([0, 1])
p = (x - 1)^3 * (2x + 3)
println(p, " | ", p', " | ", p'', " | ", p(2), " ", p(0.5), " ", p(1 + im), " ", p.(1:3))
r = Poly(Rational{Int}[0, 1])
println(divrem(r^3 - 2, 2r + 1))
y = Poly(Mod{7}.([0, 1]))
println((y + 1)^7, " | ", divrem(y^4 + 3, 3y^2 + 1), " | ", Mod{7}(3)^5, " ", typeof(Mod{7}(3) + 1))
