# Arguments of unusual types give Julia's result, or an error and never an endless recursion.
using LinearAlgebra, Random
outcome(f) = try f() catch problem; typeof(problem) end

println(setdiff([1, 2], []), setdiff([1, 2], [2.0]), setdiff(Set([1]), [2.0]), setdiff(1:3, Any[1]))
println(repr((mod1(-1, 0x03), mod1(6, 0x03), mod1(Int8(2), UInt(3)), unsafe_trunc(Int8, big(300)))))
println(sinpi(missing), sincos(missing), isascii(codeunits("abc")), isascii([0x61, 0xc3]))
println(diagind(2, 3), " ", diagind(3, 3, -1))
println(outcome(() -> dot("a", "b")), " ", outcome(() -> ["a"] ≈ ["b"]), " ", outcome(() -> randstring("a", "b")))
println(Union{Missing,Float32}[1, missing], Union{Nothing,Bool}[true, nothing], Dict{Int,Union{Missing,Bool}}(1 => true))
println([1 [2, 3]'] * [1, 1, 1], " ", (2 \ [2, 4]') * [1, 1], " ", 3 + 0im in BitSet([3]), " ", 3 + 1im in BitSet([3]))
println(rotl90(Diagonal([1, 2])), " ", normalize(Any[0, 2.5]), " ", prevfloat(big(1.0), UInt(2)) < 1)
