# Rounding to whole numbers, to digits and to integer types.

export round, floor, ceil, trunc, unsafe_trunc, RoundingMode, rounding
export RoundNearest, RoundNearestTiesAway, RoundNearestTiesUp, RoundToZero, RoundFromZero, RoundUp, RoundDown

"Names a way to round, for `round`, `div` and `rem`."
struct RoundingMode{name} end

"Rounds to the nearest, and a tie to the even neighbour."
const RoundNearest = RoundingMode{:Nearest}()
"Rounds to the nearest, and a tie away from zero."
const RoundNearestTiesAway = RoundingMode{:NearestTiesAway}()
"Rounds to the nearest, and a tie upward."
const RoundNearestTiesUp = RoundingMode{:NearestTiesUp}()
"Rounds as `trunc` does."
const RoundToZero = RoundingMode{:ToZero}()
"Rounds away from zero."
const RoundFromZero = RoundingMode{:FromZero}()
"Rounds as `ceil` does."
const RoundUp = RoundingMode{:Up}()
"Rounds as `floor` does."
const RoundDown = RoundingMode{:Down}()

const DirectedRounding = Union{RoundingMode{:Up},RoundingMode{:Down},RoundingMode{:ToZero},RoundingMode{:FromZero}}
const ConversionRounding = Union{DirectedRounding,RoundingMode{:Nearest}}

"`rounding(F)` is the mode in which arithmetic on a float type rounds. Only that of `BigFloat` can be changed."
rounding(::Type{<:Union{Float16,IEEEFloat}}) = RoundNearest

round_whole(x::Real, mode::RoundingMode) = x isa Integer ? x : round(x, mode)
round_whole(x::IEEEFloat, ::RoundingMode{:Nearest}) = round_float(x)
round_whole(x::IEEEFloat, ::RoundingMode{:ToZero}) = trunc_float(x)
round_whole(x::IEEEFloat, ::RoundingMode{:Up}) = ceil_float(x)
round_whole(x::IEEEFloat, ::RoundingMode{:Down}) = floor_float(x)
round_whole(x::IEEEFloat, ::RoundingMode{:FromZero}) = copysign(ceil_float(abs(x)), x)
round_whole(x::IEEEFloat, ::RoundingMode{:NearestTiesAway}) = copysign(round_whole(abs(x), RoundNearestTiesUp), x)
function round_whole(x::IEEEFloat, ::RoundingMode{:NearestTiesUp})
    below = floor_float(x)
    return copysign(x - below >= 0.5 ? below + 1 : below, x)
end

@primitive begin
    """
        round([T,] x, mode = RoundNearest; digits, sigdigits, base = 10)

    Rounds to a whole number, to `digits` after the point, or to `sigdigits` significant digits. With a type `T`, it
    converts the result, and throws `InexactError` if that doesn't fit.

    Example:

        round(2.5)  # => 2.0
        round(Int, 2.7)  # => 3
        round(pi; digits = 2)  # => 3.14
    """
    function round(x::BitReal, mode::RoundingMode; digits = nothing, sigdigits = nothing, base = 10)
        sigdigits === nothing && digits === nothing && return round_whole(x, mode)
        return round_to_digits(float(x), mode, digits, sigdigits, base)
    end

    round(x::BitReal; keywords...) = round(x, RoundNearest; keywords...)
    floor(x::BitReal; keywords...) = round(x, RoundDown; keywords...)
    ceil(x::BitReal; keywords...) = round(x, RoundUp; keywords...)
    trunc(x::BitReal; keywords...) = round(x, RoundToZero; keywords...)

    round(::Type{T}, x::BitReal, mode::RoundingMode) where {T} = convert(T, round_whole(x, mode))
    round(::Type{T}, x::BitReal) where {T} = convert(T, round_whole(x, RoundNearest))
    floor(::Type{T}, x::BitReal) where {T} = convert(T, round_whole(x, RoundDown))
    ceil(::Type{T}, x::BitReal) where {T} = convert(T, round_whole(x, RoundUp))
    trunc(::Type{T}, x::BitReal) where {T} = convert(T, round_whole(x, RoundToZero))

    round(::Type{F}, x::BitReal, mode::RoundingMode) where {F<:AbstractFloat} = convert_whole(F, round(x, mode), mode)
    floor(::Type{F}, x::BitReal) where {F<:AbstractFloat} = round(F, x, RoundDown)
    ceil(::Type{F}, x::BitReal) where {F<:AbstractFloat} = round(F, x, RoundUp)
    trunc(::Type{F}, x::BitReal) where {F<:AbstractFloat} = round(F, x, RoundToZero)

    "`unsafe_trunc(T, x)` is `trunc(T, x)` without the check. If `x` doesn't fit, the result is arbitrary."
    unsafe_trunc(T::Type{<:BitInteger}, x::IEEEFloat) = float_to_int(T, x)
    unsafe_trunc(T::Type{<:BitInteger}, x::BitInteger) = wrap_int(T, x)
end

# Any other type needs only a method `round(x, mode)`.
round(x; keywords...) = round(x, RoundNearest; keywords...)
function round(x::Real, mode::RoundingMode; digits = nothing, sigdigits = nothing, base = 10)
    sigdigits === nothing && digits === nothing && return x isa Integer ? x : throw(MethodError(round, (x, mode)))
    return round_to_digits(float(x), mode, digits, sigdigits, base)
end
round(::Type{T}, x, mode::RoundingMode = RoundNearest) where {T} = convert_whole(T, round(x, mode), mode)

"""
`floor([T,] x; digits, sigdigits)` rounds down.

Example:

    floor(-1.5)  # => -2.0
    floor(Int, 2.9)  # => 2
"""
floor(x; keywords...) = round(x, RoundDown; keywords...)
floor(::Type{T}, x) where {T} = round(T, x, RoundDown)

"""
`ceil([T,] x; digits, sigdigits)` rounds up.

Example:

    ceil(Int, 2.1)  # => 3
"""
ceil(x; keywords...) = round(x, RoundUp; keywords...)
ceil(::Type{T}, x) where {T} = round(T, x, RoundUp)

"""
`trunc([T,] x; digits, sigdigits)` rounds toward zero.

Example:

    trunc(Int, -2.9)  # => -2
"""
trunc(x; keywords...) = round(x, RoundToZero; keywords...)
trunc(::Type{T}, x) where {T} = round(T, x, RoundToZero)

# A float type may not hold the whole number, and the conversion must then round the same way.
function convert_whole(::Type{T}, x, mode::RoundingMode) where {T}
    is_directed = mode isa DirectedRounding && x isa Real && T <: Union{Float16,IEEEFloat}
    return is_directed ? T(x, mode) : convert(T, x)
end

function round_to_digits(x::Real, mode::RoundingMode, digits, sigdigits, base::Integer)
    sigdigits === nothing && return round_digits(x, mode, digits, base)
    digits === nothing || throw(ArgumentError("`round` cannot use both `digits` and `sigdigits` arguments."))
    (isfinite(x) && !iszero(x)) || return x
    whole_digits = 1 + floor(Int, base == 10 ? log10(abs(x)) : log2(abs(x)) / log2(base))
    return round_digits(x, mode, sigdigits - whole_digits, base)
end

function round_digits(x::F, mode::RoundingMode, digits::Integer, base::Integer) where {F<:Real}
    isfinite(x) || return x
    scale = F(base)^abs(digits)
    if digits < 0
        # A quotient that underflows must still round away from zero if the mode says so.
        quotient = x / scale
        steps = round_whole(iszero(quotient) ? sign(x) * floatmin(F) : quotient, mode)
        return iszero(steps) ? steps : steps * scale
    end
    if !isfinite(scale)
        # Two smaller factors still reach the digits of a tiny number.
        half = F(base)^(digits / 2)
        rounded = F(round_whole(x * half * half, mode) / half / half)
        return isfinite(rounded) ? rounded : x
    end
    rounded = round_whole(x * scale, mode) / scale
    return isfinite(rounded) ? rounded : x
end

# A conversion that rounds in a direction moves on by one float if the nearest lies on the wrong side.
function (::Type{F})(x::Real, mode::ConversionRounding) where {F<:Union{Float16,IEEEFloat}}
    nearest = nearest_of_type(F, x)
    mode === RoundNearest && return nearest
    rounds_up(mode, x < 0) && return nearest < x ? nextfloat(nearest) : nearest
    return nearest > x ? prevfloat(nearest) : nearest
end

nearest_of_type(::Type{F}, x::Real) where {F} = F(x)

rounds_up(mode::DirectedRounding, negative::Bool) =
    mode === RoundUp || mode === (negative ? RoundToZero : RoundFromZero)
