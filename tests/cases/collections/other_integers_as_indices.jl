v = [10.0, 20.0, 30.0]
v[Int16(1)] = 3
v[0x02] = 1 // 2
println((v[0x01], v[Int32(2)], v[big(3)], v[Int128(2)], v[UInt(1)]))
for index in (Int8(4), Int32(-1), typemax(UInt), true)
    println(try v[index] catch problem typeof(problem) end)
end

# Comparisons and conversions of mixed integers are exact.
types = (Int8, UInt8, Int32, UInt32, Int64, UInt64, Int128, UInt128)
edges = Any[x for T in types for x in (typemin(T), typemax(T), T(1), -1 % T)]
println(all((x < y, x == y) == (big(x) < big(y), big(x) == big(y)) for x in edges, y in edges))
converts(T, x) = try T(x) == x catch; false end
println(all(converts(T, x) == (big(typemin(T)) <= big(x) <= big(typemax(T))) for T in types, x in edges))
