function walk(n; depth = 0, acc = Int[])
    n == 0 && return acc
    push!(acc, depth)
    walk(n - 1; depth = depth + 1, acc)
end
fib = n -> n < 2 ? n : fib(n - 1) + fib(n - 2)
function local_fib(n)
    memo = Dict{Int,Int}()
    function go(k; scale = 1)
        k < 2 ? k * scale : get!(() -> go(k - 1) + go(k - 2), memo, k)
    end
    go(n)
end
println(walk(3), fib(10), local_fib(40))
