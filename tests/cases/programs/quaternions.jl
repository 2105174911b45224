import Base: +, -, *, /, abs, conj, show, convert, promote_rule

struct Quaternion{T<:Real} <: Number
    w::T
    x::T
    y::T
    z::T
end
Quaternion(parts::Vararg{Real,4}) = Quaternion(promote(parts...)...)
Quaternion{T}(r::Real) where {T} = Quaternion{T}(r, 0, 0, 0)
Quaternion{T}(c::Complex) where {T} = Quaternion{T}(reim(c)..., 0, 0)
Quaternion{T}(q::Quaternion) where {T<:Real} = Quaternion{T}(parts(q)...)
parts(q::Quaternion) = ntuple(i -> getfield(q, i), 4)

promote_rule(::Type{Quaternion{T}}, ::Type{S}) where {T,S<:Real} = Quaternion{promote_type(T, S)}
promote_rule(::Type{Quaternion{T}}, ::Type{Complex{S}}) where {T,S} = Quaternion{promote_type(T, S)}
promote_rule(::Type{Quaternion{T}}, ::Type{Quaternion{S}}) where {T,S} = Quaternion{promote_type(T, S)}

const 𝐢, 𝐣, 𝐤 = (Quaternion((1:4 .== n)...) for n in 2:4)

a::Quaternion + b::Quaternion = Quaternion(parts(a) .+ parts(b)...)
-(a::Quaternion) = Quaternion(.-parts(a)...)
-(a::Quaternion, b::Quaternion) = a + -b
conj(q::Quaternion) = Quaternion(q.w, -q.x, -q.y, -q.z)
Base.abs2(q::Quaternion) = sum(abs2, parts(q))
abs(q::Quaternion) = √abs2(q)
Base.inv(q::Quaternion) = Quaternion(parts(conj(q)) ./ abs2(q)...)
/(a::Quaternion, b::Quaternion) = a * inv(b)
*(a::Quaternion, b::Quaternion) = Quaternion(
    a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z,
    a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
    a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
    a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w,
)
Base.:(==)(a::Quaternion, b::Quaternion) = parts(a) == parts(b)

function show(io::IO, q::Quaternion)
    show(io, q.w)
    for (v, unit) in zip(Base.tail(parts(q)), "ijk")
        print(io, signbit(v) ? " - " : " + ")
        show(io, abs(v))
        print(io, unit)
    end
end

q = 1 + 2𝐢 + 3𝐣 + 4𝐤
for ex in :(q * q, q^3, (1 + 2im) * q, q / 2, 1 // 2 * q, 𝐢 * 𝐣 * 𝐤 == -1, abs(q), zero(q), one(Quaternion{Float32}), q', iszero(q - q), abs(q^-1 * q - 1) < 1e-9).args
    println(rpad(ex, 26), eval(ex))
end
println(sum([q, 0.5, im]), " ", [q 1; 0 q] * [1, 𝐣], " ", [q / 3])
