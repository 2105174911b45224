# A replay checks its guards. Array operations can stay whole, and a tape can be built and edited.
using Tapes

attempt(f) = try f() catch problem; problem isa GuardError ? "refused" : sprint(showerror, problem) end

leaky(x) = x > 0 ? x : x / 4
_, guarded = trace(leaky, 2.0; guards = true)
println(attempt(() -> play!(guarded, 3.0)), " ", attempt(() -> play!(guarded, -3.0)), " ", attempt(() -> compile(guarded)(-3.0)))

function total(xs)
    sum = 0.0
    for i in 1:length(xs)
        sum += xs[i]
    end
    return sum
end
for f in (total, sum, xs -> xs[1] * xs[2], xs -> sum(2 .* xs))
    _, tape = trace(f, [1.0, 2.0, 3.0])
    println([attempt(() -> compile(tape)(xs)) for xs in ([2.0, 3.0, 4.0], [2.0, 3.0], [2.0, 3.0, 4.0, 5.0])])
end

layer(w, x) = sum(tanh.(w * x))
_, whole = trace(layer, ones(2, 2), ones(2); whole_arrays = true)
println([nameof(op.fn) for op in whole if op isa Call], " ", play!(whole, zeros(3, 3), ones(3)))

tape = Tape()
x, y = inputs!(tape, 2.0, 3.0)
product = push!(tape, mkcall(*, x, y))
tape.result = push!(tape, mkcall(+, product, 1))
replace!(tape, product => mkcall(-, x, y))
println(tape, "\n", compile(tape)(10.0, 4.0), " ", attempt(() -> deleteat!(tape, 3)))
