# Ranges keep the types of their values and lengths, and stay ranges under conversion and arithmetic.
# tiers: auto
struct Floor
    level::Int
end
Base.:+(a::Floor, n::Int) = Floor(a.level + n)
Base.:-(a::Floor, n::Int) = Floor(a.level - n)
Base.:-(a::Floor, b::Floor) = a.level - b.level
Base.isless(a::Floor, b::Floor) = a.level < b.level
println(collect(Floor(1):Floor(3)), " ", Floor(4) in Floor(5):-2:Floor(1), " ", length(Floor(2):Floor(1)))

for r in (UInt(1):UInt(6), Int8(1):Int8(2):Int8(9), big(1):2:9, Int128(9):-3:0)
    println(repr(length(r)), " ", Int.(reverse(r)), Int.(r[2:3]), Int.(last(r, 2)), Int.([r; r[1:1]]), " ", sum(r) % Int)
    println(Int.(diff(r) .% Int8), Int.(sort(r; rev = true)), " ", length(Iterators.drop(r, 9)) == 0)
end

for r in (map(Int32, 1:3:7), map(Float32, 0:0.1:0.3), big.(1:2:5), (1:3) .- 0x01, 2 .- (UInt(1):3), (1:3) .* im,
    2 .\ (1:3), range(1 // 2; length = 3), range(2.0; step = im, length = 2), (1:2)[false:true], reverse(1.0:0.0))
    println(r, " ", nameof(typeof(r)), " ", eltype(r))
end

println(collect(range(-floatmax(), floatmax(), 3)), LinRange(0 // 1, 3 // 10, 4)[2], " ", (big(0.0):big(1) / 3:1)[2])
println(typemin(Int):typemax(Int) == reverse(typemax(Int):-1:typemin(Int)), " ", argmax(3:-1:1))
for refused in (() -> StepRange(1.5, 1, 3.5), () -> StepRange(1, 1 // 2, 2), () -> Base.checked_length(0:typemax(Int)))
    println(try refused() catch problem typeof(problem) end)
end
