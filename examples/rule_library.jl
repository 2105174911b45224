# An optimization as a library: a module of rules, which a user puts around unmodified code.

module Fusion
export FUSE

const FUSE = Rewrite(
    @rule(sum(map(~f, ~xs)) => sum(~f, ~xs)),
    @rule(length(filter(~f, ~xs)) => count(~f, ~xs)),
    @rule(first(sort(~xs::Vector{Int})) => minimum(~xs)),
)
end

using .Fusion

function summarize(xs)
    squares = map(abs2, xs)
    return sum(squares), length(filter(isodd, xs)), first(sort(xs))
end

fused(xs) = @with FUSE summarize(xs)

println(fused([3, 1, 4, 1, 5]))
foreach(r -> println("line ", r.line, ": ", r.text), explain(fused, [3, 1, 4, 1, 5]))

#= prints
(52, 4, 1)
line 17: applied sum(map(~f, ~xs)) => sum(~f, ~xs)
line 17: applied length(filter(~f, ~xs)) => count(~f, ~xs)
line 17: applied first(sort(~(xs::Vector{Int}))) => minimum(~xs)
=#
