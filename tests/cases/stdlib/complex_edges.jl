# Complex division, powers and functions at signed zeros, infinities and the ends of the range of floats.
# tiers: auto
println(complex(0x1p1023, 0x1p1023) / (1.0 + 1im), " ", complex(5.0e-324, 5.0e-324) / complex(1.0e-323, 5.0e-324))
println((0.1 + 0.2im) / (0.3 + 0.7im), " ", Float16(1) / im, " ", big(1) / (10 + 10im) ≈ (5 - 5im) / big(100))
for z in (complex(0.0, -0.0), complex(2.0, -0.0), complex(NaN, 0.0), 0.5)
    println(join((z^p for p in (complex(-0.0, 0.0), complex(2.0, 0.0), complex(0.5, 0.0), complex(Inf, 1.0))), " | "))
end
println(cosh(complex(0.0, -Inf)), " ", sinpi(complex(0.0, Inf)), " ", cospi(complex(0.0, -Inf)), " ", atanh(1.0 + 1im))
println(ispow2(4 + 0im), " ", real(Complex{<:AbstractFloat}), " ", Float16(-0.0) + im)
