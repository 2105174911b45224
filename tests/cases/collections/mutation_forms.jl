# Views, and changing collections in place.
include("support/outcome.jl")

const v = [3, 1, 4, 1, 5]
const A = [1 2 3; 4 5 6]

@outcome view(A, :, 1)
@outcome view(A, 1, 2)
@outcome view(v, [1, 2])
@outcome view(A, 2:3)|>collect
@outcome view(A, A.>2)|>collect
@outcome view(1:5, 2:3)
@outcome view("abc", 1:2)
@outcome @view v[2:end]
@outcome @view(A[end, 2:end])
@outcome view(view(A, :, 2:3), 1, :)
@outcome append!([1], 2)
@outcome append!([1], (2, 3), [4])
@outcome append!([1.0], [2])
@outcome append!(Any[], "ab")
@outcome append!(String[], "ab")
@outcome prepend!([1], [2, 3], [4])
@outcome pushfirst!([1], 2, 3)
@outcome push!([1])
@outcome push!(A, 1)
@outcome insert!([1], 2, 2.0)
@outcome deleteat!([1, 2, 3], (1, 3))
@outcome deleteat!([1, 2, 3], [])
@outcome deleteat!([1, 2, 3], findall(isodd, [1, 2, 3]))
@outcome deleteat!([1, 2, 3], 1:2:3)
@outcome deleteat!([1, 2, 3], nothing)
@outcome splice!([1, 2, 3], 2, [7, 8])
@outcome splice!([1, 2, 3], 1:2)
@outcome popat!([1, 2], 3)
@outcome resize!([1, 2], 1)
@outcome copyto!(zeros(3), (1, 2))
@outcome copyto!(zeros(1), [1, 2])
@outcome copy!([1], [2, 3])
@outcome replace([1, 2], 1=>0.5)
@outcome replace([1, missing], missing=>0)
@outcome replace(A, 1=>0, 2=>0)
@outcome replace(x->x+1, v)
@outcome replace(1:3, 1=>0)
@outcome replace(['a'],'a'=>"bc")
@outcome let x = [1, 2]; x[3]=1 end
@outcome let x = [1, 2]; x[1]="a" end
@outcome let x = [1, 2]; x[1:2]=[1.5, 2] end
@outcome let x = Any[1, 2]; x[1]=[3]; x end
@outcome let x = [[1], [2]]; x[1]=[2.0]; x end
@outcome let x = [[1], [2]]; x[1:2].=[[0]]; x end
@outcome let x = [(1, 2)]; x[1]=(1.0, 2); x end
@outcome let x = [(1, 2)]; push!(x, [1, 2]) end
@outcome let x = Tuple{Int, String}[]; push!(x, (1, SubString("ab", 1, 1))) end
@outcome let x = Pair{String, Float64}[]; push!(x, "a"=>1) end
@outcome let x = Vector{Int}[]; push!(x, 1:2) end
@outcome let x = Matrix{Float64}[]; push!(x, A') end
@outcome let x = Set{Int}[]; push!(x, Set()) end
@outcome let x = Dict{Int, Int}[]; push!(x, Dict()) end
@outcome let x = BitVector[]; push!(x, [true]) end
@outcome let x = Vector{Bool}[]; push!(x, trues(1)) end
@outcome let x = String[]; push!(x,'a') end
@outcome let x = Char[]; push!(x, 97) end
@outcome let x = Union{Int, Nothing}[]; push!(x, 1.0, nothing) end
@outcome let x = @NamedTuple{a::Float64}[]; push!(x, (a=1,)) end
@outcome let x = UnitRange{Int}[]; push!(x, Base.OneTo(2)) end
@outcome let x = Function[]; push!(x, sin); x[1](0) end
