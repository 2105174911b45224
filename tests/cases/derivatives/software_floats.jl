# Float16 and BigFloat carry no derivative, so they may be constants but nothing more.
# tiers: auto
using Derivatives
h, b = Float16(2), big"2.0"
function attempt(f)
    try
        print(f())
    catch error
        error isa ArgumentError || rethrow()
        print("refused")
    end
end
for f in (
    x -> x * Float16(2.5), x -> x < b ? x : 2x, x -> x > 0 ? Float64(Float16(x)) : x, x -> Float64(x * big(2)),
    x -> Float64(oftype(h, x)), x -> Float64(convert(BigFloat, x)), x -> Float64(x^b), x -> Float64(max(x, b - 1)),
)
    attempt(() -> derivative(f, 1.5))
    print(" ")
    attempt(() -> gradient(f, 1.5))
    println()
end
attempt(() -> gradient(sum, [h]))
println()
