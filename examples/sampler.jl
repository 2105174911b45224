# A model is an ordinary function that draws named choices. Overlays make it answer questions, by weighted sampling.
using Random

flip(name, p) = rand() < p

function lawn()
    rain = flip(:rain, 0.2)
    sprinkler = flip(:sprinkler, rain ? 0.01 : 0.4)
    flip(:wet, rain || sprinkler ? 0.9 : 0.05)
    return rain
end

# Fixes the choices that were observed, and keeps how likely they were.
mutable struct Given <: Overlay
    const observed::Dict{Symbol,Bool}
    weight::Float64
end

function overdub(o::Given, ::typeof(flip), name, p)
    haskey(o.observed, name) || return recurse(o, flip, name, p)
    o.weight *= o.observed[name] ? p : 1 - p
    return o.observed[name]
end

function probability(model, observed; samples = 50_000)
    hits = total = 0.0
    for _ in 1:samples
        given = Given(observed, 1.0)
        outcome = @with given model()
        hits += outcome * given.weight
        total += given.weight
    end
    return round(hits / total; digits = 1)
end

Random.seed!(1)
println("rain, if the lawn is wet: ", probability(lawn, Dict(:wet => true)))
println("and the sprinkler was off: ", probability(lawn, Dict(:wet => true, :sprinkler => false)))

#= prints
rain, if the lawn is wet: 0.4
and the sprinkler was off: 0.9
=#
