# `specialize` computes what the known arguments decide, and leaves the rest as it would have run.
using PartialEvaluation

power(x, n) = n == 0 ? one(x) : x * power(x, n - 1)
println(residual(power, Unknown{Float64}(), 2))

function count_up(limit, step)
    total = i = 0
    while i < limit
        i += step
        total += i
    end
    return total
end
println(specialize(count_up, Unknown{Int}(), 2)(5000) == count_up(5000, 2), " ", length(residual(count_up, Unknown{Int}(), 2)) < 20)

fib(n, base) = n < 2 ? base : fib(n - 1, base) + fib(n - 2, base)
println(specialize(fib, Unknown(), 1)(10))

# Effects, new objects and global state wait for run time.
const CALLS = Ref(0)
function effectful(names, x)
    log = String[]
    for name in names
        CALLS[] += 1
        push!(log, uppercase(name) * string(x))
    end
    println("ran ", CALLS[])
    return log
end
logged = specialize(effectful, ["a", "b"], Unknown{Int}())
println(CALLS[], " ", logged(1), " ", logged(2))

checked(x, k) = x > 0 ? x : sqrt(k)
println(specialize(checked, Unknown{Int}(), -1.0)(3), " ", try specialize(checked, Unknown{Int}(), -1.0)(0) catch e typeof(e) end)

spread(k, xs...) = k * sum(xs) + length(xs)
typed(::Vector{T}, x; by = 2) where {T} = T(x * by)
println(specialize(spread, 2, Unknown{Int}(), 4)(3), " ", specialize(typed, [1.0], Unknown{Int}())(3))

try
    specialize((v, x) -> (v[1] = x; v[1]), [1], Unknown{Int}())
catch problem
    println(problem.msg)
end
