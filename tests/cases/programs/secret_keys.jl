# Key exchange, substitution ciphers and base conversions with big and small integers.
using Random, Test
private_key(p) = rand(2:p-1)
public_key(p, g, private) = powermod(g, private, p)
const BIG_P = 120227323036150778550155526710966921740030662694578947298423549235265759593711587341037426347114541533006628856300552706996143592240453345642869233562886752930249953227657883929905072620233073626594386072962776144691433658814261874113232461749035425712805067202910389407991986070558964461330091797026762932543

const ALPHABET = "123456789ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz"
base58(n) = ALPHABET[reverse(digits(n, base=58)).+1]
trinary(s) = all(in('0':'2'), s) ? mapreduce(((i, c),) -> (c - '0') * 3^(i - 1), +, enumerate(reverse(s))) : 0
armstrong(n) = sum(digits(n) .^ big(ndigits(n))) == n
function collatz(n)
    n > 0 || throw(DomainError(n))
    isone(n) ? 0 : 1 + collatz(iseven(n) ? n >> 1 : 3n + 1)
end

@testset "keys" showtiming = false begin
    @testset for p in (23, 7919, Int128(2)^89 - 1, BIG_P)
        a, b = private_key(p), private_key(p)
        @test 1 < a < p && typeof(a) == typeof(p)
        @test public_key(p, public_key(p, 5, a), b) == public_key(p, public_key(p, 5, b), a)
    end
    @test base58(25420294593250030202636073700053352635053786165627414518) == "6UwLL9Risc3QfPqBUvKofHmBQ7wMtjvM"
    @test base58(0x626262) == "a3gV"
    @test trinary("1122000120") == 32091 && trinary("carrot") == 0
    @test armstrong(115132219018763992565095597973971522401) && !armstrong(9475)
    @test collatz(1_000_000) == 152
    @test_throws DomainError collatz(-15)
    @test typeof(12345678901234567890) == Int128 && typeof(0x123456789abcdef01) == UInt128
    key = shuffle('a':'z')
    @test sort(key) == 'a':'z' && length(Set(randstring('a':'z', 100) for _ in 1:5)) == 5
end
println(string(BIG_P, base=62)[1:20], " ", ndigits(BIG_P, base=2), " ", BIG_P % UInt8, " ", BIG_P >> 1000, " ", float(BIG_P >> 1000 |> Int))
