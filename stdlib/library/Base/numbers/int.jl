# The built-in integers: conversion, arithmetic and comparison.

export signed, unsigned, iseven, isodd

@primitive begin
    (::Type{T})(x::T) where {T<:BitInteger} = x
    (::Type{T})(x::Bool) where {T<:BitInteger} = wrap_int(T, x)
    function (::Type{T})(x::BitInteger) where {T<:BitInteger}
        wrapped = wrap_int(T, x)
        fits = wrap_int(typeof(x), wrapped) === x && (x isa Signed && T <: Signed || signbit(wrapped) === signbit(x))
        return fits ? wrapped : throw(InexactError(signbit(x) && T <: Unsigned ? :convert : :trunc, T, x))
    end

    Integer(x::Union{Bool,BitInteger}) = x
    Integer(x::IEEEFloat) = Int(x)
    Signed(x::BitReal) = x isa Integer ? signed(typeof(x))(x) : Int(x)
    Unsigned(x::BitReal) = x isa Integer ? unsigned(typeof(x))(x) : UInt(x)

    zero(::Type{T}) where {T<:BitInteger} = wrap_int(T, 0)
    one(::Type{T}) where {T<:BitInteger} = wrap_int(T, 1)
    zero(x::BitInteger) = wrap_int(typeof(x), 0)
    one(x::BitInteger) = wrap_int(typeof(x), 1)
    typemin(::Type{T}) where {T<:BitUnsigned} = wrap_int(T, 0)
    typemax(::Type{T}) where {T<:BitUnsigned} = wrap_int(T, -1)
    typemin(::Type{T}) where {T<:BitSigned} = not_int(typemax(T))
    typemax(::Type{T}) where {T<:BitSigned} = lshr_int(wrap_int(T, -1), 1)

    +(x::T, y::T) where {T<:BitInteger} = add_int(x, y)
    -(x::T, y::T) where {T<:BitInteger} = sub_int(x, y)
    *(x::T, y::T) where {T<:BitInteger} = mul_int(x, y)
    -(x::BitInteger) = neg_int(x)
    function /(x::Union{Bool,BitInteger}, y::Union{Bool,BitInteger})
        return div_float(int_to_float(Float64, x), int_to_float(Float64, y))
    end
    ^(x::BitInteger, n::BitInteger) = n == 2 ? mul_int(x, x) : power_by_squaring(x, n)

    # Mixed integers wrap into their common type, where `promote` would refuse a negative one.
    +(x::BitInteger, y::BitInteger) = add_int(wrap_together(x, y)...)
    -(x::BitInteger, y::BitInteger) = sub_int(wrap_together(x, y)...)
    *(x::BitInteger, y::BitInteger) = mul_int(wrap_together(x, y)...)

    ==(x::T, y::T) where {T<:BitInteger} = eq_int(x, y)
    !=(x::T, y::T) where {T<:BitInteger} = ne_int(x, y)
    <(x::T, y::T) where {T<:BitInteger} = lt_int(x, y)
    <=(x::T, y::T) where {T<:BitInteger} = le_int(x, y)
    >(x::T, y::T) where {T<:BitInteger} = lt_int(y, x)
    >=(x::T, y::T) where {T<:BitInteger} = le_int(y, x)
    isequal(x::T, y::T) where {T<:BitInteger} = eq_int(x, y)
    isless(x::T, y::T) where {T<:BitInteger} = lt_int(x, y)
    min(x::T, y::T) where {T<:BitInteger} = ifelse(lt_int(y, x), y, x)
    max(x::T, y::T) where {T<:BitInteger} = ifelse(lt_int(y, x), x, y)

    ==(x::BitInteger, y::BitInteger) = keep_order(x, y) && eq_int(wrap_together(x, y)...)
    <(x::BitInteger, y::BitInteger) = keep_order(x, y) ? lt_int(wrap_together(x, y)...) : signbit(x)
    <=(x::BitInteger, y::BitInteger) = !(y < x)

    signbit(x::BitInteger) = lt_int(x, wrap_int(typeof(x), 0))
    abs(x::BitInteger) = ifelse(signbit(x), neg_int(x), x)
    iszero(x::BitInteger) = eq_int(x, wrap_int(typeof(x), 0))

    """
    `isodd(n)` says whether a whole number is odd.

    Example:

        isodd(3)  # => true
    """
    isodd(x::BitInteger) = wrap_int(Bool, x)

    """
    `iseven(n)` says whether a whole number is even.

    Example:

        iseven(3)  # => false
    """
    iseven(x::BitInteger) = not_int(wrap_int(Bool, x))

    "`signed(x)` reads the bits of an integer as the signed type of that size. It also maps such types."
    signed(x::Union{Bool,BitInteger}) = wrap_int(signed(typeof(x)), x)

    "`unsigned(x)` reads the bits of an integer as the unsigned type of that size. It also maps such types."
    unsigned(x::Union{Bool,BitInteger}) = wrap_int(unsigned(typeof(x)), x)
end

rem(n::Integer, ::Type{Signed}) = signed(n)
rem(n::Union{Bool,BitInteger}, ::Type{Unsigned}) = unsigned(n)

isodd(x::Real) = isinteger(x) && !iszero(rem(x, 2))
iseven(x::Real) = isinteger(x) && iszero(rem(x, 2))

function wrap_together(x::BitInteger, y::BitInteger)
    T = promote_rule(typeof(x), typeof(y))
    return (wrap_int(T, x), wrap_int(T, y))
end

signed(::Type{<:Union{Int8,UInt8}}) = Int8
signed(::Type{<:Union{Int16,UInt16}}) = Int16
signed(::Type{<:Union{Int32,UInt32}}) = Int32
signed(::Type{<:Union{Int64,UInt64,Bool}}) = Int64
signed(::Type{<:Union{Int128,UInt128}}) = Int128

unsigned(::Type{<:Union{Int8,UInt8}}) = UInt8
unsigned(::Type{<:Union{Int16,UInt16}}) = UInt16
unsigned(::Type{<:Union{Int32,UInt32}}) = UInt32
unsigned(::Type{<:Union{Int64,UInt64,Bool}}) = UInt64
unsigned(::Type{<:Union{Int128,UInt128}}) = UInt128

widen(::Type{Int8}) = Int16
widen(::Type{Int16}) = Int32
widen(::Type{Int32}) = Int64
widen(::Type{Int64}) = Int128
widen(::Type{T}) where {T<:Union{UInt8,UInt16,UInt32,UInt64}} = unsigned(widen(signed(T)))

# Whether two integers keep their order in their common type. A signed one holds both.
keep_order(x::BitInteger, y::BitInteger) = getfield(wrap_together(x, y), 1) isa Signed || signbit(x) === signbit(y)
