# A number type for modular arithmetic, and algorithms that are generic over it.
struct ModInt{N} <: Integer
    k::Int
    ModInt{N}(k::Integer) where {N} = new(mod(k, N))
end
ModInt{N}(a::ModInt{N}) where {N} = a
for op in (:+, :-, :*)
    @eval Base.$op(a::ModInt{N}, b::ModInt{N}) where {N} = ModInt{N}($op(a.k, b.k))
end
Base.:-(a::ModInt{N}) where {N} = ModInt{N}(-a.k)
Base.inv(a::ModInt{N}) where {N} = ModInt{N}(invmod(a.k, N))
Base.:/(a::ModInt{N}, b::ModInt{N}) where {N} = a * inv(b)
Base.promote_rule(::Type{ModInt{N}}, ::Type{<:Integer}) where {N} = ModInt{N}
Base.show(io::IO, a::ModInt{N}) where {N} = get(io, :compact, false) ? print(io, a.k) : print(io, a.k, " mod ", N)

const F = ModInt{13}
f(x) = x^100 + x + 1
println(f(F(10)), "; ", F(3) / F(5), "; ", F(2)^-1, "; ", 2F(7) == 1)
println(sum(F.(1:5)), "; ", prod(F, 1:12), "; ", zero(F), "; ", isone(F(14)))
println(F[1 1; 1 0]^10)
println(evalpoly(F(2), (1, 2, 3)))

function chinese_remainder(n, a)
    Π = prod(n)
    mod(sum(aᵢ * invmod(Π ÷ nᵢ, nᵢ) * (Π ÷ nᵢ) for (nᵢ, aᵢ) in zip(n, a)), Π)
end
@show chinese_remainder([3, 5, 7], [2, 3, 2])

function isprobableprime(n::Integer)
    n < 4 && return n > 1
    s = trailing_zeros(n - 1)
    d = (n - 1) >> s
    all((2, 3, 5, 7, 11)) do a
        x = powermod(a, d, n)
        a % n == 0 || x == 1 || any(r -> powermod(x, 2^r, n) == n - 1, 0:s-1)
    end
end
println([p for p in 2:130 if isprobableprime(big(2)^p - 1)])
n, e = big"9516311845790656153499716760847001433441357", 65537
d = big"5617843187844953170308463622230283376298685"
message = foldl((x, c) -> 256x + Int(c), "Rosetta Code"; init=big(0))
println(String(reverse(UInt8.(digits(powermod(powermod(message, e, n), d, n), base=256)))))
