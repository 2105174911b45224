# Machine code ends with the methods and constants that it relied on, however deep they lie.
inner(x) = x + 1
@noinline middle(x) = inner(x)
outer(n) = sum(middle(i) for i in 1:n)
println(outer(5000))

inner(x) = x + 0.5
println(outer(5000))

inner(x::Int) = 2x
println(outer(5000))

# A call that is running keeps its world.
function redefining(n)
    total = 0
    for i in 1:n
        i == 4000 && @eval inner(x::Int) = 0
        total += middle(i)
    end
    return total, Base.invokelatest(middle, 1)
end
println(redefining(5000))

# The dynamic call in a compiled function meets a type that is younger than its caller's inference.
describe(x) = 1
tally(xs) = sum(describe, xs)
tally(Any[1, 2.0])
struct Young end
describe(::Young) = 2
println(sum(tally(Any[Young(), 1]) for _ in 1:3000))
