# A little of every kind of syntax, for tests that cut it short and damage it. It is parsed, never run.
module Shapes
export Circle, area, @twice
import Base: +, show as display
abstract type Shape{T <: Real} end
end

"""
    Circle(radius)

A circle around the origin.
"""
mutable struct Circle{T} <: Shape{T}
    const radius::T
end

area(circle::Circle{T}; scale = 1.5e0) where {T} =
    scale * π * circle.radius^2

function describe(shapes::Vector{<:Shape}, names...)::String
    for (index, shape) in enumerate(shapes), name ∈ names
        if index % 2 == 0 &&
           !isempty(name)
            continue
        elseif area(shape) ≥ 0x1f
            println("$name: $(area(shape) > 1 ? "big" : "small")\n")
        else
            return nothing
        end
    end
    try
        names[end - 1][begin:2:end]
    catch error
        throw(error) #= a comment #= in a comment =#
        over two lines =#
    finally
        global calls += 1
    end
end

macro twice(code)
    quote
        $(esc(code)); $(esc(code))
    end
end

const GRID = [1 -2 3.0f0
              4 'x' :y;;; 5 6 7; 8 9 0]'

squares = Int[2x^2 for x = 1:10
              if isodd(x)]

total = sum(squares; init = 0) do square
    let half = square ÷ 2, pattern = r"\d+\""i
        while half > 0 half >>= 1 end
        (; half, text = `echo $half`, var"odd name" = -half)
    end
end

first, rest... = map(x -> x .+ sin.(x),
                     Dict(:a => 1, :(==) => 2))

@with Trace(), Limit(; calls = 16)
    Base.@time @twice describe([Circle(1)], "unit")
end
