# What avoids a walk over a large collection gives the answer that the walk would.
using LinearAlgebra, Random

gapped = Dict(i => -i for i in 1:40)
foreach(key -> delete!(gapped, key), [1, 2, 17, 40])
queue = Set(1:40)
foreach(key -> delete!(queue, key), 1:5)
for items in (gapped, keys(gapped), queue, Set("abc"), BitSet([3, 70, 200]), "aé😀z", SubString("xaéy", 2, 3))
    print(all(seed -> rand(Xoshiro(seed), items) == rand(Xoshiro(seed), collect(items)), 1:60), " ")
end
println(try rand(Set{Int}()) catch problem; typeof(problem) end)

large = Set(0.0:99.0)
println(setdiff([-0.0, 5, 200], large), setdiff(Set([3, 17]), keys(gapped)), intersect([7.0, 200, 5], large))
println(isdisjoint(large, [-1, 5]), " ", isdisjoint(large, (-1,)), " ", allunique(1:3:10^12))
println(minimum(BitSet([70, -3])), " ", maximum(BitSet([70, -3])), " ", extrema(BitSet([5])))
println(findfirst(==(10^12), 5:10^13), " ", findfirst(isequal(4), 5:9), " ", findfirst(==(1), Base.OneTo(0)))
println(ndigits.(big.([0, 1, -8, 255]); base = 2), " ", ndigits(big(2)^200; base = 2, pad = 3))
println(logabsdet(Diagonal([-1, 1])), " ", isposdef(Diagonal([1, 0])), " ", ishermitian(Diagonal([1im])))
