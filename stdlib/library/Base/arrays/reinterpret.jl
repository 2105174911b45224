# Views of the bits of an array of numbers as numbers of another type. The low bytes of a number come first.

const Reinterpretable = Union{BitInteger,IEEEFloat}

"What `reinterpret(T, a)` gives for an array. Its first dimension grows or shrinks with the size of `T`."
struct ReinterpretArray{T,N,S,P<:AbstractArray{S,N}} <: AbstractArray{T,N}
    parent::P
end

function reinterpret(::Type{T}, a::AbstractArray{S,N}) where {T<:Reinterpretable,S<:Reinterpretable,N}
    size(a, 1) * sizeof(S) % sizeof(T) == 0 && (N > 0 || sizeof(S) == sizeof(T)) ||
        throw(ArgumentError("cannot reinterpret $(size(a, 1)) elements of type $S as a whole number of $T"))
    return ReinterpretArray{T,N,S,typeof(a)}(a)
end

IndexStyle(::Type{<:ReinterpretArray}) = IndexLinear()
parent(a::ReinterpretArray) = a.parent
storage_root(a::ReinterpretArray) = storage_root(a.parent)
show_origin(io::IO, a::ReinterpretArray{T}) where {T} =
    (print(io, "reinterpret(", T, ", ::", typeof(a.parent), ')'); true)

size(a::ReinterpretArray{T,N,S}) where {T,N,S} =
    N == 0 ? () : (div(size(a.parent, 1) * sizeof(S), sizeof(T)), tuple_tail(size(a.parent))...)

bits_type(::Type{T}) where {T} = T === Float64 ? UInt64 : T === Float32 ? UInt32 : unsigned(T)
raw_bits(x::T) where {T} = UInt128(reinterpret(bits_type(T), x))
from_raw_bits(::Type{T}, bits::UInt128) where {T} = reinterpret(T, bits % bits_type(T))

function getindex(a::ReinterpretArray{T,N,S}, i::Int) where {T,N,S}
    checkbounds(a, i)
    at, skipped = divrem((i - 1) * sizeof(T), sizeof(S))
    bits = UInt128(0)
    for k in 1:cld(sizeof(T), sizeof(S))
        bits |= raw_bits(a.parent[at+k]) << (8sizeof(S) * (k - 1))
    end
    return from_raw_bits(T, bits >> (8 * skipped))
end

function setindex!(a::ReinterpretArray{T,N,S}, x, i::Int) where {T,N,S}
    changed = raw_bits(a[i]) ⊻ raw_bits(convert(T, x))
    at, skipped = divrem((i - 1) * sizeof(T), sizeof(S))
    for k in 1:cld(sizeof(T), sizeof(S))
        a.parent[at+k] =
            from_raw_bits(S, raw_bits(a.parent[at+k]) ⊻ (changed << (8 * skipped)) >> (8sizeof(S) * (k - 1)))
    end
    return a
end
