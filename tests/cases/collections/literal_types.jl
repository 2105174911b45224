# The element types of literals, and how they are shown.
include("support/outcome.jl")

const v = [3, 1, 4, 1, 5]
const A = [1 2 3; 4 5 6]

@outcome [1:2, 3:4]
@outcome [1:2, [3]]
@outcome [1:2, 1:2:5]
@outcome [[1], []]
@outcome [[], []]
@outcome [(1, 2), (1, "a")]
@outcome [(1, nothing), (2, 3)]
@outcome [1=>2, 1.5=>3]
@outcome [Int, Float64]
@outcome [sin, cos]
@outcome [nothing, 1, 2.5]
@outcome [missing, 1]
@outcome [Set([1]), Set([2])]
@outcome [Dict(1=>2)]
@outcome [Dict{Int, Any}(1=>2)]
@outcome [(a=1,), (a=2.5,)]
@outcome [(true, 1)]
@outcome [[true]]
@outcome Any[[true], Int32[1], 1f0, 0x01]
@outcome [1f0, 2.5f10, NaN32]
@outcome [1//2, 1]
@outcome [1+2im]
@outcome [big(1)]
@outcome ['a' 'b']
@outcome [:a=>1]
@outcome [1=>(2=>3)]
@outcome Pair{Any, Any}(1, 2)
@outcome Dict(1=>[true])
@outcome Dict{Any, Any}(1=>2)
@outcome Dict(1=>Dict{Int, Int}())
@outcome Dict(1=>Set([1]))
@outcome Dict((1, 2)=>'a')
@outcome Dict(1=>nothing)
@outcome Dict{String, Vector{Int}}("a"=>[])
@outcome Set([(1, 2)])
@outcome Set(Any[1])
@outcome Set([[1]])
@outcome Set("aa")
@outcome [Set{Int}()]
@outcome [Int[] for _ in 1:2]
@outcome [split("a b")]
@outcome split("a b")
@outcome (Int[], Set{Int}(), [true])
@outcome [CartesianIndex(1, 2)]
@outcome [view(v, 1:2)]
@outcome [trues(2)]
@outcome zeros(Int, 2, 1)
@outcome zeros(Int, 1, 1, 2)
@outcome zeros(Int, 2, 2, 1)
@outcome zeros(Int, 1, 2, 1, 2)
@outcome falses(0, 2)
@outcome (summary(v), summary(1:2), summary(A'), summary(Dict()), summary((1, 2)), summary(trues(1)))
@outcome (string(v), "$A", string(Any[]), repr(Vector{Int}[[]]), repr([1.0, 2]), repr(Number[1]))
@outcome (repr(zip(1:2)), repr(pairs((a=1,))), repr(keys(Dict(1=>2))), repr(values(Dict(1=>2))))
@outcome (repr([1/3], context=:compact=>true), repr(collect(1:30), context=:limit=>true))
@outcome (repr((var"a b"=1,)), repr(((1,),)), repr((;)), repr(1=>(2,)), repr((1=>2)=>3), repr(:a=>:(b+c)))
