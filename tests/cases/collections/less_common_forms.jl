# Documented forms of everyday functions that programs reach for less often.

using Statistics

a = [1 -2; 3 4]
println(sum!(abs, [0, 0], a), sum!([10 10], a; init = false), extrema!([(0, 0) (0, 0)], a), mean!([0.0, 0.0], a))
println(findmax!([0, 0], fill(CartesianIndex(0, 0), 2), a), prevind(a, CartesianIndex(1, 2)), strides(view(a, 1, :)))
println(filter(isdisjoint([1]), [[1], [2]]), filter(⊇([1]), [[1], [2]]), issetequal([1])([1, 1]), get(() -> 0, (1,), 2))

bytes, pair = UInt8[1, 1, 1, 2], UInt8[1, 1]
println((findfirst(pair, bytes), findlast(pair, bytes), findnext(pair, bytes, 3), findprev(pair, bytes, 2)))
println(findall(pair, bytes), findall(pair, bytes; overlap = true), hex2bytes!([0x00], "ff"))
println(escape_string("é1ü\n"; ascii = true), ' ', repr(unescape_string("\\g\\n", ['g'])), ' ', titlecase('ǆ'))
println(Base.format_bytes.((1024, 1025, 3 << 20)), Base.format_bytes(10_000; binary = false))

println(5 % Unsigned, ' ', Float32(1 / 3, RoundDown), ' ', Float64(pi, RoundUp), ' ', precision(1.0; base = 10))
println(collect(logrange(1, 512, 4)), collect(logrange(1e-3, 1e3, 7)), Base.Math.@horner(2, 1, 3), :(0 * x), :(0 * y))
println(sum(1:big(10)^10), ' ', length(1:big(10)^20), ' ', (1:big(10)^20)[end], ' ', typeof(length(Int128(1):3)))
println(sum(abs2, big(1):3), first(big(1):5, 2), collect(Iterators.partition(big(1):3, 2)), mean(Int128(1):3))
println(quantile([0.1, 0.7, 1.3, 9.9], [0.77, 0.9]), var([[1, 2], [3, 5]]))

twice(x) = 2x
foreach(display, (twice, Vector{Int}, ComplexF64, Int, Pair{Int,Int}, Tuple{Int,Int,Int,Int}))
println(repr("text/plain", LinRange(1, 2, 11)), '\n', repr("text/plain", LinRange(1, 2, 40)))
