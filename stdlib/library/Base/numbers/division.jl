# Quotients and remainders, rounded each way.

export div, ÷, rem, %, fld, mod, cld, divrem, fldmod, mod1, fld1, fldmod1

@primitive begin
    """
    `div(x, y)`, or `x ÷ y`, is the quotient rounded toward zero. A third argument may name another rounding mode.

    Example:

        div(7, 2)  # => 3
        div(-7, 2)  # => -3
    """
    div(x::T, y::T) where {T<:BitInteger} = div_int(x, y)

    """
    `rem(x, y)`, or `x % y`, is the remainder of `div`, with the sign of `x`. `x % T` wraps an integer into the type `T`.

    Example:

        rem(-7, 2)  # => -1
    """
    rem(x::T, y::T) where {T<:BitInteger} = rem_int(x, y)
    rem(x::Union{Bool,BitInteger}, T::Type{<:Union{Bool,BitInteger}}) = wrap_int(T, x)

    """
    `fld(x, y)` is the quotient rounded down.

    Example:

        fld(-7, 2)  # => -4
    """
    fld(x::T, y::T) where {T<:BitInteger} = quotient_below(x, y)

    """
    `mod(x, y)` is the remainder of `fld`, with the sign of `y`.

    Example:

        mod(-1, 5)  # => 4
    """
    function mod(x::T, y::T) where {T<:BitInteger}
        remainder, none = rem_int(x, y), wrap_int(T, 0)
        return lt_int(xor_int(remainder, y), none) && ne_int(remainder, none) ? add_int(remainder, y) : remainder
    end
    mod(x::Union{Bool,BitInteger}, T::Type{<:Union{Bool,BitInteger}}) = wrap_int(T, x)

    "`cld(x, y)` is the quotient rounded up."
    cld(x::T, y::T) where {T<:BitInteger} = quotient_above(x, y)

    # With mixed signedness, a quotient and `rem` have the signedness of `x`, and `mod` has that of `y`.
    div(x::BitSigned, y::BitUnsigned) = flipsign(signed(div(unsigned(abs(x)), y)), x)
    div(x::BitUnsigned, y::BitSigned) = flipsign(div(x, unsigned(abs(y))), y)
    rem(x::BitSigned, y::BitUnsigned) = flipsign(signed(rem(unsigned(abs(x)), y)), x)
    rem(x::BitUnsigned, y::BitSigned) = rem(x, unsigned(abs(y)))
    fld(x::BitSigned, y::BitUnsigned) = div(x, y) - (signbit(x) && !iszero(rem(x, y)))
    fld(x::BitUnsigned, y::BitSigned) = div(x, y) - (signbit(y) && !iszero(rem(x, y)))
    cld(x::BitSigned, y::BitUnsigned) = div(x, y) + (!signbit(x) && !iszero(rem(x, y)))
    cld(x::BitUnsigned, y::BitSigned) = div(x, y) + (!signbit(y) && !iszero(rem(x, y)))
    function mod(x::BitSigned, y::BitUnsigned)
        remainder = rem(unsigned(abs(x)), y)
        return signbit(x) && !iszero(remainder) ? y - remainder : remainder
    end
    function mod(x::BitUnsigned, y::BitSigned)
        remainder = signed(rem(x, y))
        return signbit(y) && !iszero(remainder) ? remainder + y : remainder
    end

    div(x::Bool, y::Bool) = y ? x : throw(DivideError())
    rem(x::Bool, y::Bool) = y ? false : throw(DivideError())
    fld(x::Bool, y::Bool) = div(x, y)
    cld(x::Bool, y::Bool) = div(x, y)
    mod(x::Bool, y::Bool) = rem(x, y)

    rem(x::Float64, y::Float64) = rem_float(x, y)
    rem(x::Float32, y::Float32) = Float32(rem_float(Float64(x), Float64(y)))
    function mod(x::F, y::F) where {F<:IEEEFloat}
        remainder = rem(x, y)
        iszero(remainder) && return copysign(remainder, y)
        return signbit(remainder) == signbit(y) ? remainder : remainder + y
    end
    div(x::F, y::F) where {F<:IEEEFloat} = whole_quotient(x, rem(x, y), y)
    fld(x::F, y::F) where {F<:IEEEFloat} = whole_quotient(x, mod(x, y), y)
    cld(x::F, y::F) where {F<:IEEEFloat} = whole_quotient(x, mod(x, -y), y)

    div(x::BitReal, y::BitReal) = div(promote(x, y)...)
    rem(x::BitReal, y::BitReal) = rem(promote(x, y)...)
    fld(x::BitReal, y::BitReal) = fld(promote(x, y)...)
    mod(x::BitReal, y::BitReal) = mod(promote(x, y)...)
    cld(x::BitReal, y::BitReal) = cld(promote(x, y)...)
end

"Another name for `div`."
const ÷ = div
"Another name for `rem`."
const % = rem

function quotient_below(x::T, y::T) where {T<:Integer}
    quotient = div(x, y)
    return signbit(x) !== signbit(y) && quotient * y != x ? quotient - one(T) : quotient
end

function quotient_above(x::T, y::T) where {T<:Integer}
    quotient = div(x, y)
    return signbit(x) === signbit(y) && quotient * y != x ? quotient + one(T) : quotient
end

whole_quotient(x::F, remainder::F, y::F) where {F<:IEEEFloat} = F(round_float((Float64(x) - remainder) / y))

div(x::Real, y::Real) = other_quotient(div, x, y, RoundToZero)
fld(x::Real, y::Real) = other_quotient(fld, x, y, RoundDown)
cld(x::Real, y::Real) = other_quotient(cld, x, y, RoundUp)
rem(x::Real, y::Real) = rem(promote_for(rem, x, y)...)

function mod(x::Real, y::Real)
    typeof(x) === typeof(y) || return mod(promote(x, y)...)
    remainder = rem(x, y)
    iszero(remainder) && return copysign(remainder, y)
    return signbit(remainder) == signbit(y) ? remainder : remainder + y
end

function other_quotient(op, x::Real, y::Real, mode::RoundingMode)
    typeof(x) === typeof(y) || return op(promote(x, y)...)
    # A program may give its type one method with a mode in place of the three without.
    which(div, typeof((x, y, mode))).module === Base || return div(x, y, mode)
    x isa AbstractFloat && return round((x - rem(x, y, mode)) / y)
    (x isa Integer && op !== div) || throw(MethodError(op, (x, y)))
    return op === fld ? quotient_below(x, y) : quotient_above(x, y)
end

function div(x::Real, y::Real, mode::RoundingMode)
    mode === RoundToZero && return div(x, y)
    mode isa DirectedRounding && return rounds_up(mode, signbit(x) != signbit(y)) ? cld(x, y) : fld(x, y)
    below, remainder = fldmod(x, y)
    iszero(remainder) && return below
    past, short = abs(remainder), abs(y - remainder)
    past == short || return past < short ? below : below + one(below)
    stays = mode === RoundNearest ? iseven(below) : mode === RoundNearestTiesAway && signbit(below)
    return stays ? below : below + one(below)
end

function rem(x::Real, y::Real, mode::RoundingMode)
    mode === RoundToZero && return rem(x, y)
    mode === RoundDown && return mod(x, y)
    # The quotient of floats may be too large to be exact, so they do without it.
    if x isa AbstractFloat && mode isa ConversionRounding
        mode === RoundNearest && return nearest_remainder(x, y)
        return rounds_up(mode, signbit(x) != signbit(y)) ? mod(x, -oftype(x + y, y)) : mod(x, y)
    end
    return x - y * div(x, y, mode)
end

function nearest_remainder(x::AbstractFloat, y::Real)
    step = abs(oftype(x + y, y))
    # Taking off an even multiple leaves a quotient of 0, 1 or 2, and a tie goes to the even one.
    rest = abs(rem(x, 2step))
    2rest > step || return flipsign(rest, x)
    rest -= step
    return flipsign(2rest >= step ? rest - step : rest, x)
end

"""
`divrem(x, y)` is `(div(x, y), rem(x, y))`.

Example:

    divrem(7, 2)  # => (3, 1)
"""
divrem(x, y) = (div(x, y), rem(x, y))
divrem(x, y, mode::RoundingMode) = (div(x, y, mode), rem(x, y, mode))

"`fldmod(x, y)` is `(fld(x, y), mod(x, y))`."
fldmod(x, y) = (fld(x, y), mod(x, y))

"""
`mod1(x, y)` is like `mod`, but gives `y` in place of 0. It wraps an index around.

Example:

    mod1(12, 12)  # => 12
"""
mod1(x::Real, y::Real) = wrapped_remainder(x, y)

function wrapped_remainder(x::Real, y::Real)
    remainder = mod(x, y)
    return iszero(remainder) ? oftype(remainder, y) : remainder
end

# Unlike that of `mod`, the result has the promoted type. So an `Int` index stays one for a narrow unsigned length.
mod1(x::BitSigned, y::BitUnsigned) = oftype(x + y, wrapped_remainder(x, y))

"`fld1(x, y)` is the quotient that goes with `mod1`, counted from 1."
fld1(x::Real, y::Real) = cld(x, y)

"`fldmod1(x, y)` is `(fld1(x, y), mod1(x, y))`."
fldmod1(x::Real, y::Real) = (fld1(x, y), mod1(x, y))
