# Views of the bytes of an array of plain data as values of another type. The low bytes of a number come first.
#
# Values are taken apart and put together in units, which are as wide as the narrowest number in either type.

const Unstructured = Union{BitInteger,IEEEFloat,Bool,Char}

"""
What `reinterpret(T, a)` gives for an array. Its first dimension grows or shrinks with the size of `T`.
`reinterpret(reshape, T, a)` adds or drops a first dimension instead, and `is_reshaped` says so.
"""
struct ReinterpretArray{T,N,S,P<:AbstractArray{S},is_reshaped} <: AbstractArray{T,N}
    parent::P
end

function reinterpret(::Type{T}, a::AbstractArray{S,N}) where {T,S,N}
    check_reinterpretable(T)
    check_reinterpretable(S)
    size(a, 1) * sizeof(S) % sizeof(T) == 0 && (N > 0 || sizeof(S) == sizeof(T)) ||
        throw(ArgumentError("cannot reinterpret $(size(a, 1)) elements of type $S as a whole number of $T"))
    return ReinterpretArray{T,N,S,typeof(a),false}(a)
end

function reinterpret(::typeof(reshape), ::Type{T}, a::AbstractArray{S,N}) where {T,S,N}
    check_reinterpretable(T)
    check_reinterpretable(S)
    (sizeof(T) > sizeof(S) ? N > 0 && size(a, 1) * sizeof(S) == sizeof(T) : sizeof(S) % sizeof(T) == 0) ||
        throw(ArgumentError("cannot reshape elements of type $S in an array of size $(size(a)) to elements of type $T"))
    return ReinterpretArray{T,N + cmp(sizeof(S), sizeof(T)),S,typeof(a),true}(a)
end

function reinterpreted_fields(::Type{T}, x::S) where {T,S}
    check_reinterpretable(T)
    check_reinterpretable(S)
    sizeof(T) == sizeof(S) || throw(ArgumentError("cannot reinterpret $S as $T, which has another size"))
    return assembled(T, common_unit(T, S), x, 0)
end

check_reinterpretable(::Type{T}) where {T} =
    is_packed(T) || throw(ArgumentError("`reinterpret` needs numbers or structs of them with no padding, not $T"))

is_packed(::Type{<:Unstructured}) = true
is_packed(::Type{T}) where {T} = isbitstype(T) && sizeof(T) > 0 && fieldcount(T) > 0 && is_packed_from(T, Val(1), 0)
is_packed_from(::Type{T}, ::Val{k}, offset::Int) where {T,k} =
    k > fieldcount(T) ? offset == sizeof(T) :
        is_packed(fieldtype(T, k)) && is_packed_from(T, Val(k + 1), offset + sizeof(fieldtype(T, k)))

IndexStyle(::Type{<:ReinterpretArray}) = IndexLinear()
parent(a::ReinterpretArray) = a.parent
similar(a::ReinterpretArray, ::Type{T}, dims::Dims) where {T} = similar(a.parent, T, dims)
storage_root(a::ReinterpretArray) = storage_root(a.parent)
show_origin(io::IO, a::ReinterpretArray{T,N,S,P,is_reshaped}) where {T,N,S,P,is_reshaped} =
    (print(io, "reinterpret(", is_reshaped ? "reshape, " : "", T, ", ::", P, ')'); true)

function size(a::ReinterpretArray{T,N,S,P,is_reshaped}) where {T,N,S,P,is_reshaped}
    dims = size(a.parent)
    sizeof(T) == sizeof(S) && return dims
    is_reshaped || return (div(dims[1] * sizeof(S), sizeof(T)), tuple_tail(dims)...)
    return sizeof(T) > sizeof(S) ? tuple_tail(dims) : (div(sizeof(S), sizeof(T)), dims...)
end

@inline function getindex(a::ReinterpretArray{T,N,S}, i::Int) where {T,N,S}
    checkbounds(a, i)
    sizeof(T) == sizeof(S) && return assembled(T, common_unit(T, S), a.parent[i], 0)
    return assembled(T, common_unit(T, S), a.parent, (i - 1) * sizeof(T))
end

@inline function setindex!(a::ReinterpretArray{T,N,S}, x, i::Int) where {T,N,S}
    checkbounds(a, i)
    value = convert(T, x)
    if sizeof(T) == sizeof(S)
        a.parent[i] = assembled(S, common_unit(T, S), value, 0)
        return a
    end
    start = (i - 1) * sizeof(T)
    for k in div(start, sizeof(S)):div(start + sizeof(T) - 1, sizeof(S))
        a.parent[k+1] = assembled(S, common_unit(T, S), Overwritten(a.parent[k+1], value, start - k * sizeof(S)), 0)
    end
    return a
end

# The bytes of `old`, with those of `new` in their place from `start` on, which may be negative.
struct Overwritten{S,T}
    old::S
    new::T
    start::Int
end

bits_type(::Type{T}) where {T} =
    T === Float64 ? UInt64 : T === Float32 || T === Char ? UInt32 : T === Bool ? UInt8 : unsigned(T)

narrower(::Type{A}, ::Type{B}) where {A,B} = sizeof(A) < sizeof(B) ? A : B
common_unit(::Type{T}, ::Type{S}) where {T,S} = narrower(narrowest_unit(T), narrowest_unit(S))
narrowest_unit(::Type{T}) where {T} = T <: Unstructured ? bits_type(T) : narrowest_from(T, Val(1))
narrowest_from(::Type{T}, ::Val{k}) where {T,k} =
    k > fieldcount(T) ? UInt128 : narrower(narrowest_unit(fieldtype(T, k)), narrowest_from(T, Val(k + 1)))

# The unit of type `U` that starts `at` bytes into a value or an array.
@inline unit_at(::Type{U}, x::X, at::Int) where {U,X<:Unstructured} =
    sizeof(U) == sizeof(X) ? reinterpret(U, x) : (reinterpret(bits_type(X), x) >> 8at) % U
@inline unit_at(::Type{U}, x, at::Int) where {U} = unit_among_fields(U, x, at, Val(1))
@inline unit_at(::Type{U}, a::AbstractArray{S}, at::Int) where {U,S} =
    unit_at(U, a[div(at % UInt, sizeof(S) % UInt)%Int+1], rem(at % UInt, sizeof(S) % UInt) % Int)
@inline unit_at(::Type{U}, x::Overwritten, at::Int) where {U} =
    0 <= at - x.start < sizeof(x.new) ? unit_at(U, x.new, at - x.start) : unit_at(U, x.old, at)

@inline function unit_among_fields(::Type{U}, x, at::Int, ::Val{k}) where {U,k}
    field = getfield(x, k)
    (k == nfields(x) || at < sizeof(field)) && return unit_at(U, field, at)
    return unit_among_fields(U, x, at - sizeof(field), Val(k + 1))
end

# The value of type `T` that starts `at` bytes into `source`.
@inline function assembled(::Type{T}, ::Type{U}, source, at::Int) where {T<:Unstructured,U}
    bits = unit_at(U, source, at) % bits_type(T)
    for offset in sizeof(U):sizeof(U):sizeof(T)-1
        bits |= (unit_at(U, source, at + offset) % bits_type(T)) << 8offset
    end
    return reinterpret(T, bits)
end

@inline function assembled(::Type{T}, ::Type{U}, source, at::Int) where {T,U}
    fields = assembled_fields(T, U, source, at, Val(1))
    return T <: Tuple ? fields : new_struct(T, fields...)
end

@inline function assembled_fields(::Type{T}, ::Type{U}, source, at::Int, ::Val{k}) where {T,U,k}
    k > fieldcount(T) && return ()
    field = assembled(fieldtype(T, k), U, source, at)
    return (field, assembled_fields(T, U, source, at + sizeof(field), Val(k + 1))...)
end
