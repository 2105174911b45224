# Making ranges, and what they give without being collected.
include("support/outcome.jl")

@outcome LinRange(0, 1, 5)
@outcome collect(LinRange(0, 1, 5))
@outcome LinRange(1, 2, 3)[2]
@outcome range(0, 1, length=3)
@outcome range(1, 10, step=3)
@outcome range(1;length=4)
@outcome range(stop=5, length=3)
@outcome range(0, 2π, length=4)
@outcome range(1, 5, 5)
@outcome range(1.0, step=0.5, length=3)
@outcome range(1, step=0, length=3)
@outcome range(0f0, 1f0, length=3)
@outcome 1:0.5:3
@outcome 1.0:3
@outcome (1:3).*2
@outcome (1:3)*2
@outcome 2*(1:3)
@outcome (1:3)/2
@outcome -(1:3)
@outcome (1:3)+(1:3)
@outcome (1:3).-1
@outcome 1 .- (1:3)
@outcome (1:2:9).+1
@outcome (1:10)[2:2:end]
@outcome (1:10)[[1, 3]]
@outcome ('a':'e')[2:3]
@outcome collect('a':2:'g')
@outcome 'e':-1:'a'
@outcome ('a':'c') .+ 1
@outcome collect(big(1):big(3))
@outcome collect(0x01:0x03)
@outcome length(0x01:0x03)
@outcome collect(Int8(1):Int8(2):Int8(7))
@outcome 1//2:1//2:2
@outcome collect(1//2:3)
@outcome sum(1:100)
@outcome sum(0.1:0.1:1)
@outcome prod(1:5)
@outcome reverse(1:5)
@outcome reverse(0:0.5:2)
@outcome 5:1
@outcome last(5:1)
@outcome extrema(1:2:10)
@outcome minimum(5:1)
@outcome findfirst(==(3), 1:5)
@outcome findall(iseven, 1:10)
@outcome searchsortedfirst(1:10, 4.5)
@outcome mod(7, 1:3)
@outcome mod(0, 1:5)
@outcome clamp(7, 1:3)
@outcome intersect(1:5, 3:8)
@outcome union(1:3, 2:5)
@outcome setdiff(1:5, 2:3)
@outcome issubset(1:2, 1:5)
@outcome isdisjoint(1:2, 3:4)
@outcome 1:3 == [1, 2, 3]
@outcome (1:3) == [1, 2, 3]
@outcome first(1:10, 3)
@outcome last(1:10, 3)
@outcome step(1:3)
@outcome map(x->2x, 1:3)
@outcome filter(iseven, 1:10)
@outcome vcat(1:3, 5:6)
@outcome [1:3 4:6]
@outcome sort(3:-1:1)
@outcome cumsum(1:4)
@outcome diff(1:4)
@outcome diff(0:0.5:1)
@outcome eachindex(1:3)
