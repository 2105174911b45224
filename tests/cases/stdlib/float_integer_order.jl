# A float and an integer compare exactly, also where the integer has no float of its own.
for n in (0, -3, 2^24 + 1, 2^53 - 1, 2^53 + 1, -2^53 - 1, typemax(Int), typemin(Int), typemax(UInt), typemax(UInt128))
    for F in (Float32, Float64), x in (F(n), prevfloat(F(n)), nextfloat(F(n)), F(NaN), F(-Inf))
        print(Int(x < n), Int(x <= n), Int(x == n), Int(n < x), Int(n <= x), ' ')
    end
    println()
end
