# Constants that no float holds exactly. Each becomes the float type of whatever it meets.

export AbstractIrrational, Irrational, MathConstants, pi, π, ℯ

"The supertype of exact irrational numbers."
abstract type AbstractIrrational <: Real end

"The irrational constant that has this name."
struct Irrational{name} <: AbstractIrrational end

"The ratio of a circle's circumference to its diameter."
const π = Irrational{:π}()
"Another name for `π`."
const pi = π

"The base of natural logarithms."
const ℯ = Irrational{:ℯ}()

"""
`Base.@irrational name value definition` makes a constant whose nearest `Float64` is `value`.
`definition` computes it as a `BigFloat`. The `value` may be left out.
"""
macro irrational(name::Symbol, value, definition = value)
    T = Irrational{name}
    return quote
        const $(esc(name)) = $T()
        Base.nearest_float(::$T) = (Float64($(esc(value))), nothing)
        Base.big_constant(::$T) = BigFloat($(esc(definition)))
    end
end

# The nearest `Float64`, and whether that lies below the constant, or `nothing` if that is not known.
nearest_float(::Irrational{:π}) = (3.141592653589793, true)
nearest_float(::Irrational{:ℯ}) = (2.718281828459045, true)
nearest_float(::Irrational{:φ}) = (1.618033988749895, false)
nearest_float(::Irrational{:γ}) = (0.5772156649015329, false)
nearest_float(::Irrational{:catalan}) = (0.915965594177219, true)

@primitive (F::Type{<:IEEEFloat})(x::Irrational) = convert_float(F, getfield(nearest_float(x), 1))
float(::Type{<:AbstractIrrational}) = Float64
widen(T::Type{<:AbstractIrrational}) = T

rationalize(::Type{T}, x::Irrational; tol::Real = 0) where {T<:Integer} = rationalize(T, BigFloat(x); tol)
function Rational{T}(x::Irrational) where {T<:Integer}
    T === BigInt && throw(ArgumentError("no `Rational{BigInt}` is nearest to $x: use `rationalize` with a tolerance"))
    return rationalize(T, x)
end

promote_rule(::Type{<:AbstractIrrational}, ::Type{T}) where {T<:Real} = T <: AbstractFloat ? T : float_partner(T)
float_partner(::Type{T}) where {T} = T <: AbstractIrrational ? Float64 : promote_type(Float64, T)

@primitive begin
    +(x::AbstractIrrational, y::AbstractIrrational) = Float64(x) + Float64(y)
    -(x::AbstractIrrational, y::AbstractIrrational) = Float64(x) - Float64(y)
    *(x::AbstractIrrational, y::AbstractIrrational) = Float64(x) * Float64(y)
    /(x::AbstractIrrational, y::AbstractIrrational) = Float64(x) / Float64(y)
    -(x::AbstractIrrational) = -Float64(x)
    *(x::BitReal, y::AbstractIrrational) = *(promote(x, y)...)
    *(x::AbstractIrrational, y::BitReal) = *(promote(x, y)...)
    /(x::BitReal, y::AbstractIrrational) = /(promote(x, y)...)
    /(x::AbstractIrrational, y::BitReal) = /(promote(x, y)...)
end

^(x::Irrational{name}, y::AbstractIrrational) where {name} = name === :ℯ ? exp(y) : Float64(x)^Float64(y)
^(x::Irrational{name}, n::Integer) where {name} = name === :ℯ ? exp(n) : Float64(x)^n
^(x::Irrational{name}, y::Number) where {name} = name === :ℯ ? exp(y) : ^(promote(x, y)...)
literal_pow(::typeof(^), x::Irrational, ::Val{n}) where {n} = x^n
inv(x::AbstractIrrational) = 1 / x

==(x::AbstractIrrational, y::AbstractIrrational) = x === y
==(::AbstractIrrational, ::Union{BitReal,BigInt,Rational}) = false
==(::Union{BitReal,BigInt,Rational}, ::AbstractIrrational) = false
<(x::Irrational, y::Irrational) = Float64(x) < Float64(y)
<(x::Irrational, y::Union{BitReal,BigInt,Rational}) = !(y < x) && !isnan(y)
function <(x::Union{BitReal,BigInt}, y::Irrational)
    nearest, lies_below = nearest_float(y)
    x == nearest || return x < nearest
    return lies_below === nothing ? x < BigFloat(y) : lies_below
end
<(x::Rational, y::Irrational) = Float64(x) ≈ Float64(y) ? x < BigFloat(y) : Float64(x) < Float64(y)
<=(x::Irrational, y::Union{BitReal,BigInt,Rational}) = x < y
<=(x::Union{BitReal,BigInt,Rational}, y::Irrational) = x < y

zero(::Type{<:AbstractIrrational}) = false
one(::Type{<:AbstractIrrational}) = true
typemin(::Type{T}) where {T<:Irrational} = T()
typemax(::Type{T}) where {T<:Irrational} = T()
sign(x::AbstractIrrational) = sign(Float64(x))
isfinite(::AbstractIrrational) = true
isinteger(::AbstractIrrational) = false
round(x::AbstractIrrational, mode::RoundingMode; keywords...) = round(Float64(x), mode; keywords...)

sin(::Irrational{:π}) = 0.0
tan(::Irrational{:π}) = 0.0
cot(::Irrational{:π}) = -Inf
log(::Irrational{:ℯ}) = 1
log(::Irrational{:ℯ}, x::Number) = log(x)

show(io::IO, ::Irrational{name}) where {name} = print(io, name)
function show(io::IO, ::PlainText, x::Irrational)
    return is_compact(io) ? show(io, x) : print(io, x, " = ", first(string(Float64(x)), 15), "...")
end
