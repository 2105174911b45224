# Caesar, Vigenère, Atbash, affine and square ciphers.
rotate(n, c::Char) = islowercase(c) ? 'a' + mod(c - 'a' + n, 26) : isuppercase(c) ? 'A' + mod(c - 'A' + n, 26) : c
rotate(n, s::AbstractString) = map(c -> rotate(n, c), s)

for n in (1, 13)
    @eval macro $(Symbol("R", n, "_str"))(s)
        rotate($n, s)
    end
end
println(R13"Hello, World!", " ", R1"HAL")

function vigenere(text, key; sign=1)
    letters = filter(isletter, uppercase(text))
    String([rotate(sign * (k - 'A'), c) for (c, k) in zip(letters, Iterators.cycle(key))])
end
secret = vigenere("Beware the Jabberwock, my son!", "VIGENERE")
println(secret, " ", vigenere(secret, "VIGENERE", sign=-1))

normalized(s) = [lowercase(c) for c in s if isletter(c) || isdigit(c)]
groups(cs) = join(join.(Iterators.partition(cs, 5)), ' ')
const ATBASH = Dict(zip('a':'z', 'z':-1:'a'))
println(groups(replace(normalized("Testing, 1 2 3, testing."), ATBASH...)))

affine(s, a, b) = groups(map(c -> isdigit(c) ? c : Char(mod(a * (c - 'a') + b, 26) + 97), normalized(s)))
unaffine(s, a, b) = join(isdigit(c) ? c : ('a':'z')[mod(invmod(a, 26) * (Int(c) - 97 - b), 26)+1] for c in normalized(s))
println(affine("Truth is fiction.", 5, 17), " ", unaffine(affine("Truth is fiction.", 5, 17), 5, 17))

function square(s)
    cs = normalized(s)
    c = ceil(Int, √length(cs))
    r = cld(length(cs), c)
    grid = reshape(collect(rpad(String(cs), r * c)), c, r)
    join(map(String, eachrow(grid)), " ")
end
show(square("If man was meant to stay on the ground, god would have given us roots."))
println()

key = Vector{UInt8}("key")
cipher = [b ⊻ key[mod1(i, end)] for (i, b) in enumerate(codeunits("attack at dawn"))]
println(bytes2hex(cipher), " ", String(cipher .⊻ repeat(key, 5)[1:14]))
