# Signs in the text of complex numbers, and versions whose parts contradict each other.
for text in ("1--1i", "-1 + -2im", "1e-3 - 1e-3j", "1-+2im", "-2im", "1 - 0im", "1+2+3im", "1---1im", "1+im")
    println(text, " => ", tryparse(ComplexF64, text))
end
println(parse(Complex{Int}, " -1 - -3im "))
try
    VersionNumber(4, 3, 2, ("",), ("a",))
catch e
    println(typeof(e))
end
