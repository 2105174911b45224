# Small callees are copied in. Recursion, handlers and `@noinline` keep their calls.
# tiers: jit
square(x) = x * x
@noinline kept(x) = x + 1
guarded(x) = try div(1, x) catch; 0 end
fib(n) = n < 2 ? n : fib(n - 1) + fib(n - 2)
apply(f, x) = f(x)

caller(x) = kept(square(x)) + guarded(x)
closure(k, x) = apply(y -> y + k, x)

println(@code_typed optimize = true caller(1))
println(@code_typed optimize = true closure(1, 2))
println(@code_typed optimize = true fib(1))

# A constant must not unroll a recursion, round after round.
twentieth() = fib(20)
println(@code_typed optimize = true twentieth())
