# `missing` comes last, or first in reverse, and the other items keep their own order.
v = [i % 5 == 0 ? missing : i % 7 == 0 ? NaN : (i * 37) % 11 - 5.0 for i in 1:30]
println(sort(v))
println(sort(v; rev = true))
println(partialsort(v, 23:26))
println(sort(Union{Missing,Int8}[missing for _ in 1:14]))
println(sortperm([3.0, 2.0, 1.0]), sortperm([3, 3, 1]), sortperm([1, 1, 3]; rev = true), sortperm([1, 2, 3]; rev = true))

table = IdDict{Any,Int}(i => i for i in 1:12)
twin = filter!(entry -> isodd(entry.second), copy(table))
println(length(table), sort(collect(values(twin))), haskey(twin, 2), twin[11])
println(symdiff(BitSet([1, 2, 70]), [2, 2, 3], [70, 3, 9]))
bits = isodd.((1:70) .÷ 3 .+ (1:3)')
println(bits[:, 2] == [bits[i, 2] for i in 1:70], bits[3:69, 2:3] == [bits[i, j] for i in 3:69, j in 2:3])
