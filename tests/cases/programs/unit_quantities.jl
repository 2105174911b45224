# Quantities with units and polynomials, through operator methods.
using Printf
struct Poly{T<:Number}
    coeffs::Vector{T}
    Poly(c::Vector{T}) where {T} = new{T}(c[1:something(findlast(!iszero, c), 1)])
end
Poly(c::Number...) = Poly(collect(promote(c...)))
(p::Poly)(x) = evalpoly(x, p.coeffs)
Base.getindex(p::Poly{T}, i) where {T} = get(p.coeffs, i + 1, zero(T))
degree(p) = length(p.coeffs) - 1
Base.:+(p::Poly, q::Poly) = Poly([p[i] + q[i] for i in 0:max(degree(p), degree(q))])
Base.:*(p::Poly, q::Poly) = Poly([sum(p[j] * q[i-j] for j in 0:i) for i in 0:degree(p)+degree(q)])
Base.one(::Poly{T}) where {T} = Poly(one(T))
Base.copy(p::Poly) = p
Base.:^(p::Poly, n::Integer) = Base.power_by_squaring(p, n)
Base.adjoint(p::Poly) = Poly(p.coeffs[2:end] .* (1:degree(p)))
function Base.show(io::IO, p::Poly)
    terms = [(isone(c) && i > 0 ? "" : string(c)) * (i > 0 ? "x" : "") * (i > 1 ? "^$i" : "") for (i, c) in zip(Iterators.countfrom(0), p.coeffs) if c != 0]
    print(io, replace(join(reverse(terms), " + "), "+ -" => "- "))
end
p = Poly(-1, 1)^4
println(p, " | ", p', " | ", p(1 // 2), " | ", p(im), " | ", p(big(10)^6), " | ", prod(Poly(k, 1.0) for k in 1:3))

struct Measurement <: Number
    value::Float64
    err::Float64
end
const ± = Measurement
Base.convert(::Type{Measurement}, x::Real) = x ± 0
Base.promote_rule(::Type{Measurement}, ::Type{<:Real}) = Measurement
Base.:+(a::Measurement, b::Measurement) = (a.value + b.value) ± hypot(a.err, b.err)
Base.:-(a::Measurement, b::Measurement) = (a.value - b.value) ± hypot(a.err, b.err)
Base.:^(a::Measurement, c::Real) = a.value^c ± abs(c * a.value^(c - 1) * a.err)
Base.:^(a::Measurement, c::Integer) = a^float(c)
Base.sqrt(a::Measurement) = a^0.5
Base.show(io::IO, m::Measurement) = @printf(io, "%.2f ± %.2f", m.value, m.err)
x1, y1, x2, y2 = 100 ± 1.1, 50 ± 1.2, 200 ± 2.2, 100 ± 2.3
println(√((x1 - x2)^2 + (y1 - y2)^2), "; ", x1 + 1, "; ", [x1, 2], "; ", sum([x1, x2]))
