# Dot calls and dot assignments.
include("support/outcome.jl")

const v = [3, 1, 4, 1, 5]
const A = [1 2 3; 4 5 6]

@outcome v.+A
@outcome A.+[1, 2]
@outcome A.*[1 2 3]
@outcome v.==1
@outcome .!(v.==1)
@outcome (v.==1).*2
@outcome (v.==1).&true
@outcome v.∈Ref([1, 3])
@outcome v.∈([1, 3],)
@outcome parse.(Int, ["1"])
@outcome parse.(Int, split("1 2"))
@outcome parse.(Int, collect("12"))
@outcome string.(1:2, "a")
@outcome split.(["a b"])
@outcome tuple.(1:2, [3 4])
@outcome round.(Int, [1.5])
@outcome convert.(Float64, v)
@outcome isa.([1, "a"], Int)
@outcome getfield.([1=>2], :first)
@outcome first.([(1, 2)])
@outcome Set([1]).+1
@outcome (x for x in 1:2).+1
@outcome "ab".*["c"]
@outcome 'a'.+(0:1)
@outcome [1, missing].+1
@outcome [1, missing].==1
@outcome coalesce.([1, missing], 0)
@outcome ifelse.(v.>2, 1, 0.5)
@outcome v.^-1
@outcome 2.0.^(-1:1)
@outcome fill(1).+1
@outcome Ref(1).+1
@outcome (1:2).=>[3, 4]
@outcome (+).(v, 1)
@outcome map(.+, [[1]], [[2]])
@outcome broadcast(+, 1, 2)
@outcome let x=zeros(2); x.=1:2; x end
@outcome let x=zeros(2); x.=(1, 2); x end
@outcome let x=zeros(2); x.=[1 2]; x end
@outcome let x=zeros(2); x.=[1;2;;]; x end
@outcome let x=zeros(Int, 2, 2); x[1, :].=7; x[:, 2].+=1; x end
@outcome let x=[[1], [2]]; x[1].=5; x end
@outcome let d=Dict(1=>[1]); d[1].+=1; d end
@outcome let x=copy(v); x[x.>2].=0; x end
@outcome let x=copy(v); x[[1, 2]]=x[[2, 1]]; x end
@outcome let x=copy(v); x[1:2]=(1, 2); x end
@outcome let x=copy(v); x[:]=1:5; x end
@outcome let x=copy(A); x[:, 1], x[:, 2]=x[:, 2], x[:, 1]; x end
@outcome let x=copy(A); x[1, :]=[7 8 9]; x end
@outcome let x=copy(A); x[:, :]=1:6; x end
@outcome let x=copy(A); x[:, :]=A'; x end
@outcome let x=copy(A); x[CartesianIndex(1, 1):CartesianIndex(2, 2)].=0; x end
@outcome let x=copy(A); @views x[:, 1].+=x[:, 2]; x end
@outcome let x=copy(v); @. x=x^2+1; x end
@outcome let x=copy(v); @. x[1:2]=0; x end
@outcome let x=falses(3); x[2:3].=true; x.|=[true, false, false]; x end
@outcome @. sqrt(abs(v[1:2]))>1
