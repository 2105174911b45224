# What the debugger costs a hot program that has a breakpoint in a function that it never calls.
# Each line is the time under the debugger divided by the time without it, so 1.0 is free. Both include all compiling.

using Debugger

function complain(value)
    error("this is never reached, with $value")
end

fib(n) = n < 2 ? n : fib(n - 1) + fib(n - 2)

function escape_time(c)
    z = zero(c)
    for turn in 1:200
        abs2(z) > 4 && return turn
        z = z * z + c
    end
    return 0
end

function picture(n)
    total = 0
    for y in range(-1, 1, n), x in range(-2, 1, n)
        total += escape_time(complex(x, y))
    end
    return total
end

function one_long_loop(n)
    state = 1
    for _ in 1:n
        state = state * 48271 % 2147483647
    end
    return state
end

mix(state) = state * 48271 % 2147483647

function small_calls(n)
    state = 1
    for _ in 1:n
        state = mix(state)
    end
    return state
end

through_the_library(n) = sum(i -> sqrt(i), 1:n)

const PROGRAMS = [
    "recursion" => () -> fib(42),
    "nested_loops" => () -> picture(3500),
    "one_long_loop" => () -> one_long_loop(400_000_000),
    "small_calls" => () -> small_calls(400_000_000),
    "through_the_library" => () -> through_the_library(800_000_000),
]

breakpoint!(complain)
for (name, program) in PROGRAMS
    plain = @elapsed expected = program()
    debugged = @elapsed result = debug(stop -> error("nothing should stop"), program)
    @assert result == expected
    println(name, " ", round(debugged / plain; digits = 2))
end
