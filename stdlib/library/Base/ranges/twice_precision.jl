# Numbers of twice the precision of a float, in which ranges of floats are computed.

# The unevaluated sum of a float and its rounding error.
struct TwicePrecision{T}
    hi::T
    lo::T
end

function exact_sum(a::T, b::T) where {T<:Union{Float64,ComplexF64}}
    total = a + b
    share = total - a
    return TwicePrecision(total, isfinite(total) ? (a - (total - share)) + (b - share) : zero(T))
end
exact_sum(a::Number, b::Number) = exact_sum(ComplexF64(a), ComplexF64(b))

exact_product(a::Float64, b::Float64) = TwicePrecision(a * b, isfinite(a * b) ? fma(a, b, -(a * b)) : 0.0)

extended(x::Real) = TwicePrecision(Float64(x), 0.0)
extended(z::Complex) = TwicePrecision(ComplexF64(z), zero(ComplexF64))
extended(x::TwicePrecision) = x
rounded(x) = x
rounded(x::TwicePrecision) = iszero(x.lo) ? x.hi : x.hi + x.lo

zero(::TwicePrecision{T}) where {T} = TwicePrecision(zero(T), zero(T))
convert(::Type{TwicePrecision{Float64}}, x::Real) = extended(x)
convert(::Type{T}, x::TwicePrecision) where {T<:Number} = convert(T, rounded(x))
promote_rule(::Type{TwicePrecision{Float64}}, ::Type{<:Real}) = TwicePrecision{Float64}

function +(a::TwicePrecision, b::TwicePrecision)
    leading = exact_sum(a.hi, b.hi)
    return exact_sum(leading.hi, leading.lo + (a.lo + b.lo))
end
+(a::TwicePrecision, x::Number) = a + extended(x)
-(a::TwicePrecision) = TwicePrecision(-a.hi, -a.lo)
-(a::TwicePrecision, b::TwicePrecision) = a + -b

function *(a::TwicePrecision, x::Real)
    leading = exact_product(a.hi, Float64(x))
    return exact_sum(leading.hi, leading.lo + a.lo * x)
end

function /(a::TwicePrecision, x::Real)
    quotient = a.hi / x
    isfinite(quotient) && !iszero(quotient) || return extended(quotient)
    return exact_sum(quotient, rounded(a + -exact_product(quotient, Float64(x))) / x)
end
