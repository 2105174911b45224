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

"`Base.decompose(x)` is `(a, p, b)` such that `x == a * 2^p / b`. A number that has a method is hashed by its value."
decompose(n::Union{Bool,BitInteger,BigInt}) = (n, 0, 1)
decompose(x::Rational) = (x.num, 0, x.den)
function decompose(x::Union{Float16,IEEEFloat})
    isfinite(x) || return (isnan(x) ? 0 : Int(sign(x)), 0, 0)
    power = max(iszero(x) ? typemin(Int) : exponent(x), exponent(floatmin(x))) - precision(x) + 1
    return (Int(ldexp(abs(Float64(x)), -power)), power, signbit(x) ? -1 : 1)
end

function hash(x::Real, h::UInt)
    applicable(decompose, x) || return mix_hash(objectid(x), h)
    a, power, b = decompose(x)
    iszero(a) || iszero(b) ? hash(a / b, h) : hash(big(a) // b * (big(2) // 1)^power, h)
end

"`Base.sign_mask(F)` has the sign bit of a float type set."
sign_mask(::Type{F}) where {F<:Union{Float16,IEEEFloat}} = float_bits(-zero(F))

"Whether the values of a type have a total order: `Base.Ordered()` or `Base.Unordered()`."
abstract type OrderStyle end
struct Ordered <: OrderStyle end
struct Unordered <: OrderStyle end
OrderStyle(x) = OrderStyle(typeof(x))
OrderStyle(T::Type) = T <: Union{Real,AbstractString,Symbol} ? Ordered() : Unordered()

"Whether the arithmetic of a type rounds or wraps around."
abstract type ArithmeticStyle end
struct ArithmeticRounds <: ArithmeticStyle end
struct ArithmeticWraps <: ArithmeticStyle end
struct ArithmeticUnknown <: ArithmeticStyle end
ArithmeticStyle(x) = ArithmeticStyle(typeof(x))
ArithmeticStyle(T::Type) = T <: AbstractFloat ? ArithmeticRounds() : T <: Integer ? ArithmeticWraps() : ArithmeticUnknown()
