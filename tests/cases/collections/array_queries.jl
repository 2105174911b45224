# Comparing and measuring arrays, and arithmetic on them.
using LinearAlgebra
include("support/outcome.jl")

const v = [3, 1, 4, 1, 5]
const A = [1 2 3; 4 5 6]

@outcome indexin([1, 9], v)
@outcome count(==(1), v)
@outcome count([1, 2])
@outcome any([])
@outcome all(isodd, ())
@outcome isempty(A)
@outcome checkbounds(Bool, v, 0)
@outcome checkbounds(Bool, A, 1:2, 4)
@outcome checkbounds(v, 9)
@outcome isassigned(v, 9)
@outcome CartesianIndices(A)
@outcome CartesianIndices((1:2, 2:3))|>collect
@outcome CartesianIndices(A)[2:3]
@outcome CartesianIndices(A)[1:1, 2:3]
@outcome CartesianIndex(1, 2) in CartesianIndices(A)
@outcome CartesianIndex(1, 2).I
@outcome CartesianIndex((1, 2))+CartesianIndex(1, 1)*2
@outcome CartesianIndex.([(1, 2)])
@outcome Tuple.(findall(==(1), A))
@outcome [CartesianIndex(1, 2)].+CartesianIndex(1, 1)
@outcome one(CartesianIndex(1, 2))
@outcome LinearIndices(A)[CartesianIndex(2, 2)]
@outcome maximum(CartesianIndices(A))
@outcome [1, 2]<[1, 3]
@outcome max([1, 2], [1, 3])
@outcome [1, 2]≈[1, 2.0000000001]
@outcome [[1.0]]≈[[1.0]]
@outcome isapprox([1.0], [1.1], atol=0.2)
@outcome [1, 2]≈[1, 2, 3]
@outcome hash([1, 2])==hash([1.0, 2.0])
@outcome v+v
@outcome v+1
@outcome v*v
@outcome v/2
@outcome -v
@outcome abs(v)
@outcome sum(abs, v-v)
@outcome v^2
@outcome trues(2)+trues(2)
@outcome join(A, ",")
@outcome reinterpret(UInt8, [0x0102])|>collect
@outcome reinterpret(Float64, [0])|>collect
@outcome sizeof([1, 2])
@outcome (ndims(A), length(A), eltype(A), strides(A))
@outcome (nextind(v, 1), prevind(v, 2))
@outcome extrema(v)
@outcome extrema(abs, [-3, 1])
@outcome minimum(["b", "a"])
@outcome maximum([1, NaN])
@outcome maximum([1, missing])
@outcome sum(skipmissing([1, missing]))
@outcome argmax(skipmissing([1, missing, 3]))
@outcome logrange(1, 100, 3)|>collect
@outcome evalpoly(2, [1, 2])
@outcome digits(12)'*[1, 10]
@outcome (isequal([NaN], [NaN]), [0.0]==[-0.0], [1, 2]!=[1 2], []==Int[], [missing]==[1])
@outcome ([1, 2]<=[1, 2], cmp([1], [1, 2]), isless([1 2], [1 3]))
@outcome ([1, 2]==(1, 2), Set([1])==[1], 1:2==1:2)
@outcome (min([1, 2], [0, 5]), extrema([[1, 2], [0]]))
@outcome (copy(1), copy((1, 2)))
@outcome (deepcopy((a=[1],)), deepcopy(Set([[1]])), deepcopy(A'), deepcopy(view(v, 1:1)), deepcopy(1:2), deepcopy(sin))
@outcome (isempty(()), isempty(1), length(1=>2), length(Ref(1)), length(nothing))
@outcome startswith([1, 2], [1])
