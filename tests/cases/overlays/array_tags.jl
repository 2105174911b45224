# The tags of float arrays follow their elements through every change of the array, in hot code too.
using Derivatives

function shuffled(x)
    v = [x, 1.0, x * x]
    pushfirst!(v, 2.0, 3x)
    insert!(v, 3, 5.0)
    deleteat!(v, 2)
    resize!(v, 7)
    v[6:7] .= (4x, 6.0)
    copyto!(v, 1, [7.0, 8.0], 1, 2)
    return sum(v .* (1:7))
end
println(derivative(shuffled, 2.0), " ", gradient(shuffled, 2.0))

# The old value comes back without its tag.
function overwritten(x)
    v = [x]
    v[1] = 2.0
    return v[1] * x
end
println(derivative(overwritten, 2.0), " ", gradient(overwritten, 2.0))

narrowed(x) = sum(abs2, Float32[x, 2x])
println(derivative(narrowed, 3.0), " ", derivative(narrowed, 3.0f0), " ", gradient(narrowed, 3.0))

# Many arrays take turns, and die between collections.
function in_turns(x)
    rows = [fill(x * k, 3) for k in 1:100]
    return sum(rows[k][i] * [x][1] for i in 1:3 for k in 1:100)
end
println(unique([derivative(in_turns, 0.5) for _ in 1:20]), unique([gradient(in_turns, 0.5) for _ in 1:20]))

xs = [1.0 2.0; 3.0 4.0]
println(gradient((a, none, b) -> sum(a .* b) + sum(none), xs, Float64[], xs))

# An infinite slope makes no NaN if the result doesn't use it, or multiplies it by zero.
println(gradient((x, y) -> (sqrt(x) + sqrt(y); x * y + x), 0.0, 0.0))
println(gradient((x, y) -> 0.0 * (sqrt(x) + y), 0.0, 1.0), gradient((x, y) -> -0.0 * (sqrt(x) + y), 0.0, 1.0))

println(gradient(fma, 2.0, 3.0, 4.0), derivative(t -> gradient(v -> v[1]^2 * v[2], [t, 2t])[1][1], 3.0))
