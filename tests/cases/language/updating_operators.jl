x = 7; x ÷= 2; x ^= 3; x %= 10; x <<= 2; x >>= 1; x |= 1; x &= 13; x ⊻= 2; x >>>= 1; x -= 1; x *= 3
println(x); x /= 4; println(x); x \= 9; println(x)
y = 3; y //= 4; println(y)
s = "a"; s *= "b"; println(s)
