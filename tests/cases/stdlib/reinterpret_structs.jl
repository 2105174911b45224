# `reinterpret` takes structs and tuples of numbers apart, and puts them together.
struct Halves
    low::Int32
    high::Int32
end
struct Weighted
    weight::Float64
    halves::Halves
end
println(reinterpret(Int32, [Halves(1, 2), Halves(3, 4)]), collect(reinterpret(Halves, Int32[1, 2, 3, 4])))
println(collect(reinterpret(ComplexF64, [1.0, 2, 3, 4])), collect(reinterpret(Tuple{UInt8,UInt8}, [0x01020304])))
println(reinterpret(Halves, 0x0000000100000002), reinterpret(UInt64, Halves(1, 2)), reinterpret(Tuple{Int16,Int16}, 1f0))
println(collect(reinterpret(Bool, UInt8[0, 1])), collect(reinterpret(UInt32, ['a', 'é'])))

items = [Weighted(1.0, Halves(1, 2)), Weighted(2.0, Halves(3, 4))]
shorts = reinterpret(UInt16, items)
shorts[5], shorts[14] = 7, 1
println(items)
bytes = zeros(UInt8, 32)
reinterpret(Weighted, bytes)[2] = Weighted(1.5, Halves(-1, 2))
println(bytes[17:end])
words = UInt16[1, 2, 3]
reinterpret(NTuple{3,UInt8}, words)[1] = (9, 9, 9)
println(words)

grid = reshape(collect(1:6), 2, 3)
for T in (Int32, UInt, Complex{Int})
    shown = reinterpret(reshape, T, grid)
    println(summary(shown), " ", vec(collect(shown)))
end
for attempt in (() -> reinterpret(Int32, Any[1]), () -> reinterpret(Halves, UInt8[1, 2, 3]), () -> reinterpret(Halves, 1f0))
    println(try attempt() catch e typeof(e) end)
end
