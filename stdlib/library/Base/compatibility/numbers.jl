# Names for numbers that Julia keeps private, and that packages rely on.

const BitSigned64_types = (Int8, Int16, Int32, Int64)
const BitUnsigned64_types = (UInt8, UInt16, UInt32, UInt64)
const BitInteger64_types = (BitSigned64_types..., BitUnsigned64_types...)
const BitSigned_types = (BitSigned64_types..., Int128)
const BitUnsigned_types = (BitUnsigned64_types..., UInt128)
const BitInteger_types = (BitSigned_types..., BitUnsigned_types...)
const BitSigned64 = Union{BitSigned64_types...}
const BitUnsigned64 = Union{BitUnsigned64_types...}
const BitInteger64 = Union{BitInteger64_types...}

"`Base.hastypemax(T)` says whether a type of number has a greatest value."
hastypemax(::Type{T}) where {T} = T <: Union{Bool,BitInteger} || applicable(typemax, T)

"`Base.uinttype(F)` is the unsigned type that is as large as a float type."
uinttype(::Type{F}) where {F<:Union{Float16,IEEEFloat}} = typeof(float_bits(zero(F)))

"`Base.inttype(F)` is the signed type that is as large as a float type."
inttype(::Type{F}) where {F<:Union{Float16,IEEEFloat}} = signed(uinttype(F))

"`Base.uabs(n)` is the absolute value of an integer, in a type that holds it."
uabs(n::Integer) = magnitude_of(n)
