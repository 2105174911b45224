# Cells that recompute, a stack language and a zipper of functions.
using Test
mutable struct Cell
    value
    compute::Union{Function,Nothing}
    dependents::Vector{Cell}
    callbacks::IdDict{Function,Nothing}
    Cell(value) = new(value, nothing, [], IdDict())
    function Cell(f::Function, inputs::Cell...)
        cell = new(f(getindex.(inputs)...), () -> f(map(getindex, inputs)...), Cell[], IdDict{Function,Nothing}())
        foreach(input -> push!(input.dependents, cell), inputs)
        cell
    end
end
Base.getindex(c::Cell) = c.value
function Base.setindex!(c::Cell, value)
    isequal(c.value, value) && return
    c.value = value
    for f in keys(c.callbacks) f(value) end
    for d in c.dependents d[] = d.compute() end
end

function forth(lines)
    stack, words = Int[], Dict{String,Vector{String}}()
    need(n) = length(stack) >= n ? splice!(stack, length(stack)-n+1:length(stack)) : error("stack underflow")
    builtin = Dict("+" => (a, b) -> a + b, "/" => div, "dup" => a -> (a, a), "swap" => (a, b) -> (b, a), "drop" => _ -> ())
    expand(tokens) = reduce(vcat, (get(words, t, [t]) for t in tokens); init=String[])
    for tokens in split.(lowercase.(lines))
        if first(tokens) == ":"
            words[tokens[2]] = expand(tokens[3:end-1])
            continue
        end
        for t in expand(tokens)
            n = tryparse(Int, t)
            isnothing(n) ? append!(stack, builtin[t](need(t in ("dup", "drop") ? 1 : 2)...)) : push!(stack, n)
        end
    end
    stack
end

@testset "cells and words" showtiming = false begin
    a = Cell(1)
    b = Cell(x -> x + 1, a)
    c = Cell(*, a, b)
    seen = []
    c.callbacks[v -> push!(seen, v)] = nothing
    a[] = 3
    @test (b[], c[], last(seen)) == (4, 12, 12)
    @test forth([": Twice dup + ;", "1 2 SWAP twice 7 drop"]) == [2, 2]
    @test_throws DivideError forth(["4 0 /"])
    @test_throws "underflow" forth(["dup"])
    @test_throws KeyError forth(["foo"])
    pipeline = ∘(string, abs, -, first)
    @test pipeline([3]) == "3" && (sum ∘ map)(length, ["ab", "c"]) == 3
    @test mapfoldr(string, *, 1:3) == "123" && foldr(=>, 1:3) == (1 => 2 => 3)
end
