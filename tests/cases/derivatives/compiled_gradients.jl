# A compiled gradient agrees with the tape, for each kind of control flow and data. Dynamic code says why it is taped.
# tiers: auto
using Derivatives, LinearAlgebra

function check(f, args...)
    compiled, taped = withgradient(f, deepcopy(args)...), pullback(f, deepcopy(args)...)
    flat(x) = x isa Number ? [x] : x === nothing ? [] : reduce(vcat, (flat(item) for item in values(x)); init = [])
    agrees = compiled.val ≈ taped[1] && all(isapprox.(flat(compiled.grad), flat(taped[2](1.0)); rtol = 1e-5))
    println(f, ": ", agrees ? "agrees" : (compiled, taped[2](1.0)), ", ", something(why_tape(f, args...), "compiled"))
end

struct Point{T}
    x::T
    y::T
end

mutable struct Body
    at::Point{Float64}
    const name::String
    trail::Vector{Float64}
end

function nested_loops(a)
    total = 0
    for i in axes(a, 1), j in i:size(a, 2)
        a[i, j] < 0 && continue
        total += a[i, j] * a[j, i]
        total > 2 && break
    end
    return total * a[1]
end

function newton(x)
    root = x
    while abs(root^2 - x) > 1e-12
        root = (root + x / root) / 2
    end
    return root
end

function strided(v)
    a, b = 1.0, 0.5
    for round in 1:3, i in length(v):-round:1
        a, b = b * v[i], a + v[round]
    end
    return a * b
end

function moved(body, step)
    for _ in 1:3
        push!(body.trail, body.at.x * step)
        body.at = Point(body.at.y, sin(body.at.x) * step)
    end
    return sum(body.trail) * length(body.name)
end

even(x, n) = n == 0 ? x : odd(sin(x) * x, n - 1)
odd(x, n) = n == 0 ? -x : even(x + cos(x), n - 1)
mutual(x) = even(x, 7)
indexed(t, k) = sum(t[mod1(i * k, 3)]^i for i in 1:4)
scale(x; by = 2.0, plus = 0) = x * by + plus
keywords(x) = scale(x; by = x) + scale(x; plus = x)
closures(v, k) = sum(map(x -> x * k, v)) * foldl((a, b) -> a * k + b, v)
points(ps) = sum(p -> p.x * p.y, [Point(p.y, p.x^2) for p in ps])
table(d) = (d[:c] = d[:a] * d[:b]; sum(values(d)))
optional(v) = (at = findfirst(>(0.5), v); best = at === nothing ? nothing : v[at]; something(best, 0.0)^2)
single(v) = sum(tanh.(v * v') .* 2)
waves(z) = abs2(exp(z) * conj(z))
ragged(rows) = sum(row -> prod(row), rows)
viewed(v) = sum(v .^ 2)
@noinline as_grid(v) = reshape(v, 2, :)
regridded(v) = (grid = as_grid(v); v[1] *= 3; grid[1, 1] * grid[2, 2])
guarded(x) = try sqrt(x) catch; 0.0 end
untyped(v) = sum(Any[v[1], 2] .* v[2])
spaced(x) = sum(0.0:x:10.0)

check(nested_loops, [0.5 -1.0 0.7; 0.9 0.8 0.6; 0.3 1.5 2.0])
check(newton, 7.0)
check(strided, [0.3, 0.9, 1.2, 0.7, 1.1])
check(moved, Body(Point(0.3, 0.4), "ab", [1.0]), 1.5)
check(mutual, 0.7)
check(indexed, (0.5, 1.5, 2.5), 2)
check(keywords, 3.0)
check(closures, [1.0, 2.0, 3.0], 0.5)
check(points, [Point(1.0, 2.0), Point(3.0, 4.0)])
check(table, Dict(:a => 2.0, :b => 3.0))
check(optional, [0.1, 0.7])
check(single, Float32[0.1, 0.2, 0.3])
check(waves, 0.3 + 0.4im)
check(ragged, [[1.0, 2.0], [3.0]])
check(viewed, view([1.0 2.0; 3.0 4.0], 2, :))
check(regridded, [1.0, 2.0, 3.0, 4.0])
check(guarded, 4.0)
check(untyped, [2.0, 3.0])
check(spaced, 3.0)

println(gradient(moved, Body(Point(0.0, 1.0), "a", Float64[]), 1.0))
println(gradient(viewed, [1.0 2.0]'), gradient(table, Dict(:a => 2.0, :b => 3.0))[1][:a])
println(gradient((d, e, v) -> sum(d * [1.0, 2.0]) * e[:k] + norm(v), Diagonal([1.0, 1.0]), IdDict(:k => 2.0), [0.0]))

# What the function does to its arguments stays done.
body = Body(Point(0.0, 1.0), "a", Float64[])
trail = body.trail
gradient(moved, body, 2.0)
println(body.at, " ", trail, " ", trail === body.trail)

v = [1.0, 2.0]
println(gradient((a, b) -> sum(a .* b .^ 2), v, v))
try
    gradient((a, b) -> (a[1] = 5.0; b[1]), v, v)
catch problem
    println(problem.msg)
end

# New definitions and rules take effect.
inner(x) = x^2
outer(x) = 3inner(x)
println(gradient(outer, 1.0))
inner(x) = x^3
println(gradient(outer, 1.0))
Derivatives.rrule(::typeof(inner), x::Float64) = inner(x), dy -> (NoTangent(), @thunk(10dy))
println(gradient(outer, 1.0), pullback(outer, 1.0)[2](1.0))

# A rule keeps what it saw, whatever the program changes later.
squares(v) = v .^ 2
Derivatives.rrule(::typeof(squares), v) = squares(v), dy -> (nothing, 2 .* v .* dy)
overwritten(v) = (y = squares(v); v .= 0; y[1] *= 2; sum(y))
println(gradient(overwritten, [1.0, 2.0]), pullback(overwritten, [1.0, 2.0])[2](1.0))

# An exception leaves nothing behind for the next gradient.
risky(v) = sum(sqrt, v)
println(try gradient(risky, [1.0, -1.0]) catch problem typeof(problem) end, gradient(risky, [4.0]))
println(withgradient(x -> (loss = x^2, note = "kept"), 3.0))
println(gradient(x -> x * gradient(y -> x * y^2, x)[1], 2.0), round.(hessian(v -> v[1]^2 * sum([1.0 2.0; 3.0 4.0] \ v), [1.0, 1.0]); digits = 9))
