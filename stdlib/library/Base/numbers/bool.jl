# `Bool`: logic, and its arithmetic as an integer.

export !

@primitive begin
    "`!x` is the opposite of a `Bool`. For a function, it is the function that gives the opposite."
    !(x::Bool) = not_int(x)
    (~)(x::Bool) = not_int(x)
    (&)(x::Bool, y::Bool) = and_int(x, y)
    (|)(x::Bool, y::Bool) = or_int(x, y)
    xor(x::Bool, y::Bool) = xor_int(x, y)

    ==(x::Bool, y::Bool) = eq_int(x, y)
    !=(x::Bool, y::Bool) = ne_int(x, y)
    <(x::Bool, y::Bool) = lt_int(x, y)
    <=(x::Bool, y::Bool) = le_int(x, y)
    min(x::Bool, y::Bool) = and_int(x, y)
    max(x::Bool, y::Bool) = or_int(x, y)

    Bool(x::Bool) = x
    Bool(x::BitReal) = x == 0 ? false : x == 1 ? true : throw(InexactError(:Bool, x))
    zero(::Type{Bool}) = false
    one(::Type{Bool}) = true
    typemin(::Type{Bool}) = false
    typemax(::Type{Bool}) = true

    +(x::Bool) = wrap_int(Int, x)
    -(x::Bool) = neg_int(wrap_int(Int, x))
    +(x::Bool, y::Bool) = add_int(wrap_int(Int, x), wrap_int(Int, y))
    -(x::Bool, y::Bool) = sub_int(wrap_int(Int, x), wrap_int(Int, y))
    *(x::Bool, y::Bool) = and_int(x, y)
    +(x::BitInteger, y::Bool) = add_int(x, wrap_int(typeof(x), y))
    *(x::BitInteger, y::Bool) = and_int(x, neg_int(wrap_int(typeof(x), y)))
    *(x::Bool, y::BitInteger) = y * x
    ^(x::Bool, n::Integer) = n < 0 && !x ? power_by_squaring(0, n) == 1 : x | iszero(n)

    # `false` is a strong zero: it wins over `NaN` and `Inf`.
    *(x::Bool, y::IEEEFloat) = ifelse(x, y, copysign_float(zero(y), y))
    *(x::IEEEFloat, y::Bool) = y * x
    +(x::Bool, y::IEEEFloat) = ifelse(x, add_float(one(y), y), y)
    +(x::IEEEFloat, y::Bool) = y + x

    abs(x::Bool) = x
    sign(x::Bool) = x
    isodd(x::Bool) = x
    iseven(x::Bool) = not_int(x)
end
