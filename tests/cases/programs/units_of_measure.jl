struct Quantity{D,T<:Real} <: Number
    value::T
end
Quantity{D}(x::T) where {D,T<:Real} = Quantity{D,T}(x)
const NAMES = (:m, :kg, :s)
for (i, name) in enumerate(NAMES)
    @eval const $name = Quantity{$(ntuple(j -> Int(i == j), 3))}(1)
end
wrap(D, x) = all(iszero, D) ? x : Quantity{D}(x)

for op in (:+, :-)
    @eval Base.$op(a::Quantity{D}, b::Quantity{D}) where {D} = Quantity{D}($op(a.value, b.value))
    @eval Base.$op(a::Quantity, b::Quantity) = throw(DimensionMismatch("$a and $b"))
end
for (op, combine) in ((:*, :+), (:/, :-))
    @eval begin
        Base.$op(a::Quantity{A}, b::Quantity{B}) where {A,B} = wrap(map($combine, A, B), $op(a.value, b.value))
        Base.$op(a::Quantity{D}, x::Real) where {D} = Quantity{D}($op(a.value, x))
        Base.$op(x::Real, a::Quantity{D}) where {D} = Quantity{$combine.(D)}($op(x, a.value))
    end
end
Base.:^(a::Quantity{D}, n::Integer) where {D} = wrap(D .* n, float(a.value)^n)
Base.inv(a::Quantity) = 1 / a
Base.sqrt(a::Quantity{D}) where {D} = Quantity{D .÷ 2}(sqrt(a.value))
Base.isless(a::Quantity{D}, b::Quantity{D}) where {D} = isless(a.value, b.value)
Base.zero(::Type{Quantity{D,T}}) where {D,T} = Quantity{D,T}(0)

const SUPERSCRIPTS = Dict(zip("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"))
function Base.show(io::IO, q::Quantity{D}) where {D}
    print(io, round(q.value; sigdigits = 4))
    for (name, power) in zip(NAMES, D)
        power == 0 && continue
        print(io, ' ', name, power == 1 ? "" : map(c -> SUPERSCRIPTS[c], string(power)))
    end
end

g = 9.81m / s^2
println(g, " | ", 70kg * g, " | ", sqrt(2 * 10m / g), " | ", (3m) / (2m), " | ", 5 * s^-1)
println(typeof(g), " ", maximum([1.0m, 3.0m, 2.0m]), " ", sum([1.0kg, 2.5kg]), " ", [1, 2, 3] .* (2.0s))
try 1m + 1s catch e; println(e) end
