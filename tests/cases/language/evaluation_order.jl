log(x) = (print(x); x)
f(args...; kw...) = nothing
f(log(1), k = log(2), log(3); j = log(4)); println()
a = [0, 0]
a[log(1)] = log(2); a[log(2)] += log(3); println()
log(1) < log(2) < log(0) < log(9); println()
x = 1
println(x + (x = 10), " ", x)
array() = (print("array "); a)
array()[log(1)] = log(2); println()
array()[log(1)] += log(2); println()
array()[log(1):log(2)] .= log(3); println()
array()[log(1):log(2)] .+= log(3); println()
mutable struct M; x; end
object() = (print("object "); M(0))
object().x = log(1); println()
array()[log(1)], object().x = log(2), log(3); println()
(print("callee "); f)(log(1), k = log(2)); println()
f(log(1); k = log(2), (print("splat"); (;))...); println()
function stack_operations()
    s = [1, 2, 3, 4, 5]
    s[end] = pop!(s)
    s[end-1] += pop!(s)
    i = 1
    s[i] = (i += 1)
    old = s
    s[1] = (s = [0]; 9)
    old, s
end
println(stack_operations())
function g()
    y = 1
    t = (y, begin y = 2 end, y)
    i = 1
    v = [0, 0]
    i, v[i] = 2, 5
    t, v
end
println(g())
