# Float16 rounds once, compares and hashes as other numbers do, and prints its shortest digits.
h = Float16(1.5)
println(Float16.([0.1, 1000.5, 12345, 65519, 65520, 6e-8, 2.9e-8, -0.0, 2049, 2051, 1 + 2.0^-11 + 2.0^-40]))
println((h, Inf16, NaN16, h + 1, h * 2.0, h / 3, h^2, sqrt(h), exp(h), mod(h, -1), round(h), false * NaN16))
println((eps(Float16), floatmin(Float16), floatmax(Float16), nextfloat(h), prevfloat(Float16(0)), frexp(h)))
println((Float16(2048) == 2049, h == 3 // 2, h < pi, hash(h) == hash(1.5), isequal(Float16(-0.0), 0.0)))
println((reinterpret(UInt16, h), reinterpret(Float16, 0x3c00), bitstring(h), parse(Float16, "0.1")))
println(typeof(rand(Float16)), " ", sum([h, h]), " ", collect(h:h:Float16(5)))
