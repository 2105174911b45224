# Numbers of twice the precision of a float, in which ranges of floats are computed.

# The unevaluated sum of a float and its rounding error.
struct TwicePrecision{T}
    hi::T
    lo::T
end

TwicePrecision(x::T) where {T} = TwicePrecision{T}(x, zero(x))
TwicePrecision{T}(x::TwicePrecision) where {T} = x isa TwicePrecision{T} ? x : TwicePrecision{T}(x.hi) + x.lo
function TwicePrecision{T}(x) where {T}
    hi = convert(T, x)
    return TwicePrecision{T}(hi, isfinite(hi) ? x - hi : zero(T))
end

function exact_sum(a::T, b::T) where {T<:Number}
    total = a + b
    share = total - a
    return TwicePrecision(total, isfinite(total) ? (a - (total - share)) + (b - share) : zero(T))
end
exact_sum(a::Number, b::Number) = exact_sum(promote(a, b)...)

exact_product(a::T, b::T) where {T<:AbstractFloat} =
    TwicePrecision(a * b, isfinite(a * b) ? fma(a, b, -(a * b)) : zero(T))

extended(x::Real) = TwicePrecision(Float64(x), 0.0)
extended(z::Complex) = TwicePrecision(ComplexF64(z), zero(ComplexF64))
extended(x::TwicePrecision) = x
rounded(x) = x
rounded(x::TwicePrecision) = iszero(x.lo) ? x.hi : x.hi + x.lo

eltype(::Type{TwicePrecision{T}}) where {T} = T
zero(::Union{TwicePrecision{T},Type{TwicePrecision{T}}}) where {T} = TwicePrecision(zero(T), zero(T))
(::Type{T})(x::TwicePrecision) where {T<:Number} = T <: BigFloat ? T(x.hi) + x.lo : T(rounded(x))
convert(::Type{T}, x::TwicePrecision) where {T<:Number} = T(x)
convert(::Type{TwicePrecision{T}}, x::Union{Number,TwicePrecision}) where {T} = TwicePrecision{T}(x)
promote_rule(::Type{TwicePrecision{Float64}}, ::Type{<:Real}) = TwicePrecision{Float64}

function +(a::TwicePrecision, b::TwicePrecision)
    leading = exact_sum(a.hi, b.hi)
    return exact_sum(leading.hi, leading.lo + (a.lo + b.lo))
end
+(a::TwicePrecision{T}, x::Number) where {T} = a + TwicePrecision(x isa Real ? T(x) : ComplexF64(x))
-(a::TwicePrecision) = TwicePrecision(-a.hi, -a.lo)
-(a::TwicePrecision, b::TwicePrecision) = a + -b
-(a::TwicePrecision, x::Number) = a + -float(x)

function *(a::TwicePrecision{T}, x::Real) where {T}
    leading = exact_product(a.hi, T(x))
    return exact_sum(leading.hi, leading.lo + a.lo * x)
end
*(a::TwicePrecision, b::TwicePrecision) = (leading = a * b.hi; isfinite(leading.hi) ? leading + a.hi * b.lo : leading)

function /(a::TwicePrecision, b::TwicePrecision)
    quotient = a.hi / b.hi
    isfinite(quotient) && !iszero(quotient) || return TwicePrecision(quotient)
    return exact_sum(quotient, rounded(a - b * quotient) / b.hi)
end
/(a::TwicePrecision{T}, x::Real) where {T} = a / TwicePrecision(T(x))
