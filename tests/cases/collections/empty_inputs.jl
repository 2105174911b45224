# Empty collections, and the element types of empty results.
include("support/outcome.jl")

@outcome [[1, 2].*i for i in Int[]]
@outcome map(x->x/2, Int[])
@outcome map(string, Int[])
@outcome map(x->x, [])
@outcome [x for x in []]
@outcome [(i, j) for i in 1:0, j in 1:2]
@outcome [i for i in 1:0 for j in 1:2]
@outcome [string(i) for i in 1:3 if i>5]
@outcome collect(Iterators.flatten(Vector{Int}[]))
@outcome Dict(i=>i/2 for i in 1:0)
@outcome Set(2i for i in 1:0)
@outcome Int[].>0
@outcome String[].*"a"
@outcome parse.(Int, String[])
@outcome map(x->error(), Int[])
@outcome map(x->x>0 ? 1 : nothing, Int[])
@outcome collect(zip(Int[], String[]))
@outcome collect(enumerate(Int[]))
@outcome Dict(zip(Symbol[], ()))
@outcome unique(2x for x in Int[])
@outcome cumsum(Float32[])
@outcome maximum(abs, Int[])
@outcome sum(Int[], dims=1)
@outcome maximum(zeros(0, 2), dims=1)
@outcome maximum(zeros(0, 2), dims=2)
@outcome sum(zeros(0, 2), dims=2)
@outcome prod(x for x in Int[])
@outcome count(x->true, [])
@outcome sum(Vector{Int}[])
@outcome sum(Bool[])
@outcome sum(Union{Int, Missing}[])
@outcome sum(Real[])
@outcome sum(Rational{Int}[])
@outcome prod(String[])
@outcome mapreduce(x->x^2, +, Int[])
@outcome mapreduce(identity, *, Int[])
@outcome reduce(*, Char[])
@outcome reduce(min, Int[];init=typemax(Int))
@outcome reduce(hcat, Vector{Int}[])
@outcome reduce(union, Vector{Int}[])
@outcome extrema(Int[])
@outcome join(Int[])
@outcome sort([])
@outcome vcat(Vector{Int}[]...)
@outcome hcat(Int[], Int[])
@outcome vcat(zeros(0, 2), [1 2])
@outcome hcat(zeros(Int, 2, 0), [1, 2])
@outcome vcat([1 2], [])
@outcome [Int[];1]
@outcome [[];[1 2]]
@outcome zeros(0, 3)*zeros(3, 2)
@outcome zeros(2, 0)*zeros(0, 2)
@outcome reverse(Int[])
@outcome circshift(Int[], 1)
@outcome repeat(Int[], 2)
@outcome reshape(Int[], 0, 3)
@outcome reshape(Int[], :, 3)
@outcome eachrow(zeros(0, 2))|>length
@outcome eachcol(zeros(0, 2))|>collect
@outcome findall(isodd, Int[])
@outcome findmax(Float64[])
@outcome only([])
@outcome stack(Vector{Int}[])
@outcome diff(Int[])
@outcome permutedims(zeros(0, 2))
