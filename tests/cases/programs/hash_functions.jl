# Hash functions and generators that depend on wrapping arithmetic.
using Printf
function md5(message::String)
    s = [repeat([7, 12, 17, 22], 4); repeat([5, 9, 14, 20], 4); repeat([4, 11, 16, 23], 4); repeat([6, 10, 15, 21], 4)]
    K = [floor(UInt32, abs(sin(i)) * 2.0^32) for i in 1:64]
    bytes = vcat(codeunits(message), 0x80)
    append!(bytes, zeros(UInt8, mod(56 - length(bytes), 64)), reinterpret(UInt8, [htol(UInt64(8sizeof(message)))]))
    state = UInt32[0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476]
    for M in Iterators.partition(reinterpret(UInt32, bytes), 16)
        a, b, c, d = state
        for i in 0:63
            f, g = i < 16 ? (b & c | ~b & d, i) : i < 32 ? (d & b | ~d & c, 5i + 1) : i < 48 ? (b ⊻ c ⊻ d, 3i + 5) : (c ⊻ (b | ~d), 7i)
            a, d, c, b = d, c, b, b + bitrotate(f + a + K[i+1] + M[g%16+1], s[i+1])
        end
        state .+= (a, b, c, d)
    end
    bytes2hex(reinterpret(UInt8, state))
end
println(md5("The quick brown fox jumps over the lazy dog"))

fnv1a(s) = foldl((h, b) -> (h ⊻ b) * 0x00000100000001b3, codeunits(s); init=0xcbf29ce484222325)
@printf("%016x %#X %o\n", fnv1a("hello"), fnv1a("") % UInt16, 0x1ff)
mutable struct SplitMix
    state::UInt64
end
function (g::SplitMix)()
    z = g.state += 0x9e3779b97f4a7c15
    z = (z ⊻ z >> 30) * 0xbf58476d1ce4e5b9
    z = (z ⊻ z >> 27) * 0x94d049bb133111eb
    z ⊻ z >> 31
end
g = SplitMix(1234567)
println([g() for _ in 1:2], " ", g(), " ", g() / 2.0^64, " ", signed(g()), " ", (UInt128(g()) * g()) >> 64)
function invsqrt(x::Float32)
    y = reinterpret(Float32, 0x5f3759df - reinterpret(UInt32, x) >> 1)
    y * (1.5f0 - 0.5f0x * y^2)
end
println(invsqrt(4f0), " ", bitstring(-2.5f0), " ", count_ones(-1), " ", typemax(Int32) + Int32(1), " ", 0xff + 0x01, " ", 0xff + 1, " ", -0x01)
ip = foldl((a, b) -> a << 8 + b, parse.(UInt32, split("192.168.1.77", '.')))
println(join(reverse(digits(ip & ~(typemax(UInt32) >> 20), base=256)), '.'), " ", repr(bswap(ip)), " ", leading_ones(ip))
