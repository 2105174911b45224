# `detect_ambiguities` finds the pairs of methods that no third one decides between.
# tiers: auto
using Test
module Pairs
f(::Int, y) = 1
f(x, ::Int) = 2
g(::Int, y) = 1
g(x, ::Int) = 2
g(::Int, ::Int) = 3
end
println([(a.name, b.name) for (a, b) in detect_ambiguities(Pairs)])
