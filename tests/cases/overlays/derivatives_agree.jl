# On generated programs, forward mode, reverse mode and central differences agree.
# tiers: auto
using Derivatives, Random

struct Pair2
    left::Float64
    right::Float64
end

mutable struct Cell
    value::Float64
end

function expression(depth)
    depth == 0 && return rand((:x, :y, :x, :y, :(cell.value), :(xs[$(rand(1:3))]), round(randn(); digits = 2)))
    a, b = expression(depth - 1), expression(depth - 1)
    return rand((
        :($a + $b), :($a - $b), :($a * $b), :($a / (2 + abs2($b))), :(sin($a)), :(tanh($a)), :(sqrt(1 + $a^2)),
        :($a > 0.123 ? $b : 0.5 * $a), :(Pair2($a, $b).right), :((t -> t * $a)($b)), :(sum(xs .* $a)), :(max($a, $b + 0.321)),
    ))
end

function action(depth)
    value = :(atan($(expression(2))))
    depth > 0 && rand() < 0.3 && return :(for _ in 1:$(rand(0:3)); $(action(depth - 1)); $(action(depth - 1)); end)
    return rand((:(y = $value), :(cell.value = $value), :(xs[$(rand(1:3))] = $value), :(push!(xs, $value); popfirst!(xs))))
end

function check(body, x)
    f = @eval (x::Float64) -> begin
        y, cell, xs = 0.5x, Cell(x), [x, 1.0, -x]
        $body
        return y + cell.value + sum(xs)
    end
    forward, reverse = invokelatest(derivative, f, x), invokelatest(gradient, f, x)[1]
    central = (invokelatest(f, x + 1e-6) - invokelatest(f, x - 1e-6)) / 2e-6
    agree = isapprox(forward, reverse; rtol = 1e-9, atol = 1e-9) && isapprox(forward, central; rtol = 1e-4, atol = 1e-5)
    agree || println("at $x: $forward, $reverse and $central for\n$body")
    return agree
end

Random.seed!(9)
println(count(check(Expr(:block, (action(2) for _ in 1:4)...), randn()) for _ in 1:25))
