# Converting a value to a type, and finding the type that several values share.

export convert, oftype, promote, promote_type, promote_rule

"""
`convert(T, x)` is `x` as a value of type `T`. Assignments to typed fields, elements and variables call it.

Example:

    convert(Float64, 1)  # => 1.0
"""
convert(::Type{T}, x) where {T} = x isa T ? x : convert_to_member(T, x)
convert(::Type{T}, x::Number) where {T<:Number} = x isa T ? x : T(x)::T

# A value for `Union{T, Nothing}` or `Union{T, Missing}` becomes a `T`.
function convert_to_member(::Type{T}, x) where {T}
    Present = without_member(T, Union{Nothing,Missing})
    Present === T && throw(MethodError(convert, (T, x)))
    Present === Union{} && error("cannot convert a value to ", Missing <: T ? "missing" : "nothing", " for assignment")
    return convert(Present, x)
end

# The general method takes what it can't convert too, to say why. Code that asks first must not be misled by that.
function applicable(::typeof(convert), T::Type, x)
    (x isa T || which(convert, (Type{T}, argument_type(x))) != which(convert, (Type{Function}, Nothing))) && return true
    Present = without_member(T, Union{Nothing,Missing})
    return Present !== T && Present !== Union{} && applicable(convert, Present, x)
end

"`oftype(x, y)` is `y` converted to the type of `x`."
oftype(x, y) = convert(typeof(x), y)

"`promote_rule(A, B)` names the common type of `A` and `B`. Add a method for either order, not for both."
promote_rule(::Type, ::Type) = Union{}

"""
`promote_type(types...)` is the type to which `promote` converts values of these types.

Example:

    promote_type(Int, Float32)  # => Float32
"""
promote_type() = Union{}
promote_type(T::Type) = T
function promote_type(A::Type, B::Type, C::Type, others::Type...)
    return fold_arguments(promote_type, promote_type(A, B), (C, others...))
end
function promote_type(::Type{A}, ::Type{B}) where {A,B}
    (A === B || B === Union{}) && return A
    A === Union{} && return B
    (A isa Union || B isa Union) && return promote_without_rule(A, B)
    forward, backward = promote_rule(A, B), promote_rule(B, A)
    forward === Union{} && return backward === Union{} ? promote_without_rule(A, B) : backward
    (backward === Union{} || backward === forward) && return forward
    return promote_type(forward, backward)
end

function promote_without_rule(::Type{A}, ::Type{B}) where {A,B}
    (A === Any || B === Any) && return Any
    (Nothing <: A || Nothing <: B) && return promote_beside(Nothing, A, B)
    (Missing <: A || Missing <: B) && return promote_beside(Missing, A, B)
    return A <: B ? B : B <: A ? A : typejoin(A, B)
end

function promote_beside(::Type{Absent}, ::Type{A}, ::Type{B}) where {Absent,A,B}
    return Union{Absent,promote_type(without_member(A, Absent), without_member(B, Absent))}
end

"""
`promote(xs...)` is a tuple of the arguments, converted to their common type.

Example:

    promote(1, 2.5)  # => (1.0, 2.5)
"""
promote() = ()
promote(x) = (x,)
function promote(x, y)
    T = promote_type(typeof(x), typeof(y))
    a, b = convert(T, x), convert(T, y)
    typeof(a) === typeof(b) || throw(no_common_type(x, y))
    return (a, b)
end
function promote(x, y, z, others...)
    values = (x, y, z, others...)
    T = promote_type(map(typeof, values)...)
    return map(value -> convert(T, value), values)
end

no_common_type(x, y) = ErrorException("promotion of types $(typeof(x)) and $(typeof(y)) failed to change any arguments")

# For the fallback of `op`, which would call itself for ever on arguments that already have one type.
function promote_for(op, x, y)
    typeof(x) === typeof(y) && error(op, " not defined for ", typeof(x))
    return promote(x, y)
end

promote_rule(::Type{Bool}, ::Type{T}) where {T<:Number} = T
promote_rule(::Type{F}, ::Type{<:BitInteger}) where {F<:IEEEFloat} = F
promote_rule(::Type{Float64}, ::Type{Float32}) = Float64
function promote_rule(::Type{A}, ::Type{B}) where {A<:BitInteger,B<:BitInteger}
    type_size(A) == type_size(B) && return A <: Unsigned ? A : B
    return type_size(A) > type_size(B) ? A : B
end
