# Types of numbers that define what packages usually do work with the generic methods, and without ambiguities.
# tiers: auto
struct Dual <: Real
    value::Float64
    slope::Float64
end
Dual(x::Real) = Dual(x, 0)
Dual(x::Dual) = x
Base.promote_rule(::Type{Dual}, ::Type{<:Real}) = Dual
Base.:+(a::Dual, b::Dual) = Dual(a.value + b.value, a.slope + b.slope)
Base.:-(a::Dual, b::Dual) = Dual(a.value - b.value, a.slope - b.slope)
Base.:-(a::Dual) = Dual(-a.value, -a.slope)
Base.:*(a::Dual, b::Dual) = Dual(a.value * b.value, a.slope * b.value + a.value * b.slope)
Base.:/(a::Dual, b::Dual) = Dual(a.value / b.value, (a.slope * b.value - a.value * b.slope) / b.value^2)
Base.:\(a::Dual, b::Number) = b / a
Base.:<(a::Dual, b::Dual) = a.value < b.value
Base.:(==)(a::Dual, b::Dual) = a.value == b.value
Base.sqrt(a::Dual) = Dual(sqrt(a.value), a.slope / 2sqrt(a.value))
Base.float(a::Dual) = a
Base.round(a::Dual, mode::RoundingMode) = round(a.value, mode)
Base.floor(::Type{R}, a::Dual) where {R<:Real} = floor(R, a.value)
Base.show(io::IO, a::Dual) = print(io, round(a.value; digits = 6), "+", round(a.slope; digits = 6), "ε")

x = Dual(3, 1)
println((x^2, x^-1, x \ 6, 2x + true, x * pi, x + 1 // 2, abs(-x), max(x, 1), clamp(x, 0, 2), evalpoly(x, (1, 2, 3))))
println((sign(x), inv(x), muladd(x, x, 1), sum([x, x]), prod([x, x]), floor(Int, x), ceil(Int, x)))
println((sort([x, Dual(1)]), x ≈ 3, x <= 3, isless(x, 4), iszero(x), abs2(complex(x, x)), [x 1; 0 x] \ [x, x]))

struct Counted <: Integer
    count::Int
end
Counted(n::Counted) = n
Base.promote_rule(::Type{Counted}, ::Type{<:Base.BitInteger}) = Counted
Base.Int(n::Counted) = n.count
Base.Float64(n::Counted) = Float64(n.count)
Base.AbstractFloat(n::Counted) = Float64(n)
for op in (:+, :-, :*, :div, :rem, :&)
    @eval Base.$op(a::Counted, b::Counted) = Counted($op(a.count, b.count))
end
Base.:-(a::Counted) = Counted(-a.count)
Base.:<(a::Counted, b::Counted) = a.count < b.count
Base.:<=(a::Counted, b::Counted) = a.count <= b.count
Base.:>>(a::Counted, n::UInt) = Counted(a.count >> n)
Base.:<<(a::Counted, n::UInt) = Counted(a.count << n)
Base.show(io::IO, n::Counted) = print(io, '#', n.count)

n = Counted(-7)
println((n + 1, n^2, abs(n), n / Counted(2), divrem(n, 2), isodd(n), n >> 1, n << 2, n & 3))
println((sign(n), max(n, 1), cmp(n, 1), [10, 20, 30][Counted(2)], sqrt(Counted(4)), round(n), float(n), numerator(n)))

struct Boxed <: AbstractFloat
    value::Float64
end
Boxed(x::Boxed) = x
Base.promote_rule(::Type{Boxed}, ::Type{<:Union{Int,Float64}}) = Boxed
for op in (:+, :-, :*, :/, :^, :rem)
    @eval Base.$op(a::Boxed, b::Boxed) = Boxed($op(a.value, b.value))
end
Base.:-(a::Boxed) = Boxed(-a.value)
Base.:<(a::Boxed, b::Boxed) = a.value < b.value
Base.:(==)(a::Boxed, b::Boxed) = a.value == b.value
Base.round(a::Boxed, mode::RoundingMode) = Boxed(round(a.value, mode))
Base.eps(::Type{Boxed}) = Boxed(eps())
Base.sqrt(a::Boxed) = Boxed(sqrt(a.value))
Base.show(io::IO, a::Boxed) = print(io, '[', a.value, ']')

b = Boxed(2.5)
println((trunc(b), isinteger(b), isnan(b), isnan(Boxed(NaN)), isfinite(b), isinf(Boxed(Inf)), exp2(Boxed(3)), b ≈ b + 1e-12))
println((div(b, 2), mod(-b, 2), fld(-b, 2), modf(b), round(Boxed(2.345); digits = 1), min(b, 1), isequal(b, b)))
