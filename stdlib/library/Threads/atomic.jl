# Numbers that are updated in one step.

export Atomic, atomic_add!, atomic_sub!, atomic_and!, atomic_nand!, atomic_or!, atomic_xor!, atomic_max!, atomic_min!
export atomic_cas!, atomic_xchg!, atomic_fence

const AtomicNumber = Union{Bool,Int8,Int16,Int32,Int64,Int128,UInt8,UInt16,UInt32,UInt64,UInt128,Float32,Float64}

"`Atomic{T}(value = 0)` holds a number, which `x[]` reads and assigns. Each function that updates it gives the old one."
mutable struct Atomic{T<:AtomicNumber}
    value::T

    Atomic{T}(value = zero(T)) where {T<:AtomicNumber} = new{T}(value)
end

Atomic() = Atomic{Int}()

Base.getindex(x::Atomic) = x.value
Base.setindex!(x::Atomic, value) = (x.value = value; nothing)

"`atomic_xchg!(x, value)` stores the value."
function atomic_xchg!(x::Atomic{T}, value::T) where {T}
    old = x.value
    x.value = value
    return old
end

"`atomic_cas!(x, expected, value)` stores the value if `x` holds `expected`."
atomic_cas!(x::Atomic{T}, expected::T, value::T) where {T} = x.value === expected ? atomic_xchg!(x, value) : x.value

"`atomic_add!(x, value)` adds the value."
atomic_add!(x::Atomic{T}, value::T) where {T} = atomic_xchg!(x, x.value + value)

"`atomic_sub!(x, value)` subtracts the value."
atomic_sub!(x::Atomic{T}, value::T) where {T} = atomic_xchg!(x, x.value - value)

"`atomic_and!(x, value)` stores `x[] & value`."
atomic_and!(x::Atomic{T}, value::T) where {T} = atomic_xchg!(x, x.value & value)

"`atomic_nand!(x, value)` stores `~(x[] & value)`."
atomic_nand!(x::Atomic{T}, value::T) where {T} = atomic_xchg!(x, ~(x.value & value))

"`atomic_or!(x, value)` stores `x[] | value`."
atomic_or!(x::Atomic{T}, value::T) where {T} = atomic_xchg!(x, x.value | value)

"`atomic_xor!(x, value)` stores `x[] ⊻ value`."
atomic_xor!(x::Atomic{T}, value::T) where {T} = atomic_xchg!(x, xor(x.value, value))

"`atomic_max!(x, value)` stores the larger of the two."
atomic_max!(x::Atomic{T}, value::T) where {T} = atomic_xchg!(x, max(x.value, value))

"`atomic_min!(x, value)` stores the smaller of the two."
atomic_min!(x::Atomic{T}, value::T) where {T} = atomic_xchg!(x, min(x.value, value))

"`atomic_fence()` does nothing, since one thread sees its own writes in order."
atomic_fence() = nothing
