# Ranges at the limits of their types, and of floats.
using LinearAlgebra, Statistics
include("support/outcome.jl")

const v = [3, 1, 4, 1, 5]
const A = [1 2 3; 4 5 6]

@outcome fill(1, -1)
@outcome zeros(2^62, 4)
@outcome length(typemin(Int):typemax(Int))
@outcome length(0:typemax(Int))
@outcome (1:typemax(Int))[end]
@outcome collect(typemax(Int)-1:typemax(Int))
@outcome collect(0xfe:0xff)
@outcome collect(0x05:-1:0x03)
@outcome collect(UInt(3):-1:1)
@outcome collect(Int32(1):Int32(3))[Int32(2)]
@outcome reverse(0x01:0x03)|>collect
@outcome sum(0x01:0xff)
@outcome sum(Int128(1):10)
@outcome sum(big(1):100)
@outcome prod(big(1):25)
@outcome (big(1):big(10))[3]
@outcome rand(big(1):big(1))
@outcome big(3) in 1:5
@outcome 2.0 in 1:3
@outcome 2.5 in 1:3
@outcome "a" in 1:3
@outcome missing in 1:3
@outcome 0.3 in 0:0.1:1
@outcome false:true|>collect
@outcome collect(false:true)
@outcome 1:2.5
@outcome 1:0.0
@outcome 0:0.1:0.3|>collect
@outcome collect(0:0.1:0.3)
@outcome collect(1:-0.25:0)
@outcome collect(0:π/4:π)
@outcome collect(-π:π)
@outcome 0:π
@outcome range(0, π, 3)|>collect
@outcome collect(range(1, step=1//2, length=3))
@outcome collect(range(0, 1im, 3))
@outcome collect(range([0, 0], [1, 2], 3))
@outcome collect(LinRange(0, 1, 1))
@outcome range(1, 1, 1)
@outcome range(1, 10, step=2.5)
@outcome range(stop=3)
@outcome range(length=3)
@outcome range(1, 3)
@outcome range(5, 1, step=-2)
@outcome 0:Inf
@outcome 1:NaN
@outcome 1:0:5
@outcome step(0:0.1:1)
@outcome (0:0.1:1)[4]
@outcome (0:0.1:1)[2:4]
@outcome (0:0.1:1).*3
@outcome (0:0.1:1).+0.1|>collect
@outcome collect((1:5)./3)
@outcome collect((1:5).*0.1)
@outcome collect(0.1.*(1:5))
@outcome collect((1:5).-0.1)
@outcome collect(range(0, 1, 4).^2)
@outcome collect(10 .^range(-1, 1, 3))
@outcome 1f0:0.1f0:1.3f0|>collect
@outcome searchsortedlast(0:0.1:1, 0.35)
@outcome sum(0:0.5:2)
@outcome maximum(0:0.3:1)
@outcome (0:0.5:1)==[0, 0.5, 1]
@outcome (1:3)==(1.0:3.0)
@outcome isequal(1:0, 2:1)
@outcome hash(1:3)==hash([1, 2, 3])
@outcome (1:3)'
@outcome (1:2)*(1:2)'
@outcome (1:3).*(1:3)
@outcome (1:3)[end:-1:1]
@outcome (1:3)[[true, false, true]]
@outcome (1:3)[4]
@outcome (10:20)[2:0]
@outcome (1:5)∩(7:9)
@outcome (1:2:9)∩(3:3:9)
@outcome (5:-1:1)∩(2:3)
@outcome (1:5)∪(7:8)
@outcome push!(1:3, 4)
@outcome sort!(1:3)
@outcome reverse!(1:3)
@outcome convert(UnitRange{Float64}, 1:2)
@outcome StepRange(1, 2, 6)
@outcome UnitRange(3, 1)
@outcome Base.OneTo(3).+1
@outcome Base.OneTo(3)[2:3]
@outcome axes(A, 2)[2:end]
@outcome eachindex(v)[2:end]
@outcome reverse(eachindex(v))
@outcome eachindex(v).-1
@outcome 'a':'z'|>length
@outcome ('a':'z')[end]
@outcome 'c' in 'a':2:'z'
@outcome findfirst(==('c'),'a':'z')
@outcome 'a'.-('a':'c')
@outcome ('a':'c').-'a'
@outcome string.('a':'b')
@outcome Char.(97:98)
@outcome Int.('a':'b')
@outcome String('a':'c')
@outcome ['a':'b';'x']
@outcome rand(1:1, 2, 1)
@outcome Tuple(1:3)
@outcome (1:2...,)
@outcome [1:2...]
@outcome [(1:2)...;3]
@outcome [1:2;]
@outcome Float64[1:2;]
@outcome Vector{Float64}(1:2)
@outcome Int[1:2]
@outcome Set(1:1)
@outcome copy(1:2)
@outcome similar(1:0)
@outcome zero(1:2)
@outcome isapprox(1:2, [1, 2])
@outcome max.(1:3, 2)
@outcome big.(1:2)
@outcome float.(1:2)
@outcome -(0:0.5:1)
@outcome 2 .*(0:0.5:1)
@outcome (1:3).%2
@outcome (1:3).//2
@outcome 1 ./(1:2)
@outcome (1:3)÷2
@outcome first(0:0.5:2, 2)
@outcome minimum(abs, -3:2)
@outcome count(iseven, 1:10)
@outcome findlast(iseven, 1:5)
@outcome findmax(1:3)
@outcome argmin(3:-1:1)
@outcome issorted(3:-1:1)
@outcome allunique(1:3)
@outcome isempty(1:0.5:0)
@outcome nextind(1:3, 1)
@outcome cumsum(1:3).+(1:3)
@outcome (mean(1:2:9), median(1:4), var(1:2:9))
