# Making and using dictionaries.
include("support/outcome.jl")

const v = [3, 1, 4, 1, 5]
const A = [1 2 3; 4 5 6]

@outcome Dict(zip([1], ["a"]))
@outcome Dict([(1, 2)])
@outcome Dict([[1, 2]])
@outcome Dict(i=>i^2 for i in 1:1)
@outcome Dict(enumerate("a"))
@outcome Dict(1=>2, 1=>2.5)
@outcome Dict{Int, Float64}(1=>2)
@outcome Dict([])
@outcome Dict(())
@outcome Dict(pairs((a=1,)))
@outcome Dict((a=1,))
@outcome Dict([1].=>[2])
@outcome Dict("a"=>1, "a"=>"x")
@outcome Dict(1=>[], 1=>[1])
@outcome Dict(1, 2)
@outcome Dict(1=>sin, 1=>cos)
@outcome Dict(reverse(p) for p in Dict(1=>'a'))
@outcome get!(Dict{Int, Vector{Int}}(), 1, [])
@outcome get!(Vector{Int}, Dict{Int, Vector{Int}}(), 1)
@outcome get!(Dict{Int, Float64}(), 1, 2)
@outcome pop!(Dict(1=>2), 1)
@outcome pop!(Dict(1=>2))
@outcome pop!(Dict(1=>2), 3)
@outcome merge(Dict(1=>2), Dict(1=>2.5))
@outcome mergewith(+, Dict(1=>2), Dict(1=>3))
@outcome merge(+, Dict(1=>2), Dict(1=>3))
@outcome keys(Dict(1=>2))
@outcome values(Dict(1=>2))
@outcome collect(Dict(1=>2))
@outcome first(Dict(1=>2))
@outcome only(Dict(1=>2))
@outcome findall(==(2), Dict(1=>2))
@outcome findfirst(==(2), Dict(1=>2))
@outcome count(p->p[2]==2, Dict(1=>2))
@outcome maximum(Dict(1=>2))
@outcome maximum(last, Dict(1=>2))
@outcome keys(Dict(1=>2)).+1
@outcome keys(Dict(1=>2))==Set([1])
@outcome replace(Dict(1=>2), (1=>2)=>(1=>3))
@outcome empty(Dict(1=>2))
@outcome copy(keys(Dict(1=>2)))
@outcome Dict(1=>2)[1, 2]
@outcome eltype(Dict(1=>2))
@outcome IdDict(1=>2)
@outcome haskey((a=1,), :a)
@outcome haskey([1], 1)
@outcome get((1, 2), 3, 0)
@outcome get(v, 10, 0)
@outcome get(A, (1, 2), 0)
@outcome let x = Dict{Vector{Int}, Int}(); x[1:2]=3; x end
@outcome let x = Dict{String, Int}(); x[SubString("ab", 1, 1)]=3; x["a"] end
@outcome let x = Dict{Float64, Int}(); x[1]=3; x[1.0] end
@outcome let x = Dict{Int, Int}(); x[1.5]=3 end
@outcome let x = Dict{Int, Int}(); x["a"] end
@outcome let x = Dict{Char, Int}(); x["a"]=1 end
@outcome let x = Dict(1=>2); x[1]+=1; x end
@outcome let x = Dict(1=>2); push!(x, 1=>3, 1=>4) end
@outcome let x = Dict(1=>2); push!(x, (1, 3)) end
@outcome let x = Dict(1=>2); filter!(((k, v),)->v>2, x) end
@outcome let x = Dict(1=>2); replace!(p->p[1]=>p[2]+1, x) end
@outcome let x = Dict(1=>2); merge!(x, Dict(1=>5.0)) end
@outcome let x = Dict(1=>2); convert(Dict{Float64, Any}, x) end
@outcome let x = Dict(1=>2); sizehint!(x, 100) end
@outcome let x = Dict(1=>2); [k+v for (k, v) in x] end
@outcome let x = Dict(1=>2); first(keys(x)), first(values(x)) end
@outcome let x = Dict(1=>2); keys(x)[1] end
@outcome let x = Dict(1=>2); map(identity, x) end
@outcome let x = Dict(1=>2); reduce(+, values(x)), sum(last, x), any(p->p[1]==1, x) end
@outcome let x = Dict(1=>2); 1 in x end
@outcome let x = Dict(1=>2); (x...,) end
@outcome let x = Dict(1=>2); isequal(x, Dict(1.0=>2)), hash(x)==hash(Dict(1=>2.0)) end
@outcome let x = Dict(1=>2); findmax(v->-v, x) end
@outcome let x = Dict(1=>2); collect(zip(keys(x), values(x))) end
@outcome let x = Dict(1=>2); unique(values(x)), Set(values(x)), extrema(keys(x)) end
@outcome let x = Dict(1=>2); string(x), "$(keys(x))" end
@outcome let x = Dict(:a=>2); (;x...) end
@outcome let x = Dict(1=>2); keys(x)⊆[1, 2], keys(x)∪[1] end
@outcome let x = Dict(1=>2); keytype(x), valtype(x), length(x) end
@outcome let x = Dict(1=>2); rand(x), rand(keys(x)) end
@outcome Dict{Int}(1=>2)
@outcome Dict{Int, Int}([1=>2])
@outcome Dict{Int, Int}((i, i) for i in 1:1)
@outcome Dict{Symbol, Any}(:a=>1, :a=>"b")
@outcome Dict(["a"=>1, "a"=>2.5])
@outcome Dict(Any[1=>2])
@outcome Dict(Pair[])
@outcome Dict(Pair{Int, Int}[])
@outcome Dict(("a"=>1,))
@outcome Dict(["ab"])
@outcome Dict(split.(["a b"]))
@outcome Dict(1=>nothing, 1=>2)
@outcome Dict(1=>(1, 2), 1=>(1, "a"))
@outcome Dict(1=>1:2, 1=>[1])
@outcome Dict(1=>Int, 1=>Float64)
@outcome Dict(Int=>1)[Int]
@outcome Dict(missing=>1)[missing]
@outcome Dict(NaN=>1)[NaN]
@outcome haskey(Dict(0.0=>1), -0.0)
@outcome Dict([1, 2]=>1)[1:2]
@outcome Dict(Set([1, 2])=>1)[Set([2, 1])]
@outcome Dict((a=1,)=>1)[(a=1.0,)]
@outcome Dict(1//2=>1)[0.5]
@outcome Dict(big(1)=>1)[1]
@outcome Dict(1+0im=>1)[1]
