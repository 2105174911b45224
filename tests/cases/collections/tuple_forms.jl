# Tuples and named tuples.
include("support/outcome.jl")

const v = [3, 1, 4, 1, 5]

@outcome (a=1, b=2)[(:a,)]
@outcome merge((a=1,), (b=2,))
@outcome merge((a=1,), Dict(:b=>2))
@outcome NamedTuple{(:a, :b)}((1, 2))
@outcome NamedTuple(Dict(:a=>1))
@outcome (;zip((:a, :b), (1, 2))...)
@outcome map(x->2x, (a=1,))
@outcome collect((a=1, b=2.5))
@outcome pairs((a=1,))|>collect
@outcome propertynames((a=1,))
@outcome @NamedTuple{a::Int, b::Any}((1, 2))
@outcome Tuple(v)
@outcome Tuple("ab")
@outcome NTuple{2, Float64}([1, 2])
@outcome NTuple{2}([1, 2])
@outcome Tuple{Int, Float64}((1, 2))
@outcome ntuple(i->i, 7)
@outcome ntuple(i->i, Val(2))
@outcome (1, 2, 3)[2:end]
@outcome (1, 2, 3)[[1, 3]]
@outcome (1, 2, 3)[[true, false, true]]
@outcome (1, 2).+(1,)
@outcome (1, 2).==(1, 3)
@outcome (1, 2)<(1, 3)
@outcome max((1, 2), (1, 3))
@outcome cmp((1, 2), (1, 3))
@outcome cumsum((1, 2))
@outcome findfirst(==(2), (1, 2))
@outcome findall(isodd, (1, 2, 3))
@outcome reverse((a=1, b=2))
@outcome sum((a=1, b=2))
@outcome size((1, 2))
@outcome size((1, 2), 1)
@outcome Base.tail((1, 2))
@outcome (1, 2)+(1, 2)
@outcome circshift((1, 2, 3), 1)
@outcome only((1,))
@outcome vcat((1, 2)...)
@outcome collect(())
@outcome collect((1, "a"))
