abstract type Source{T} end
struct Two{A,B} <: Source{A} end
struct Rows{T} <: Source{Vector{T}} end

# Each pair, with their intersection.
for (a, b, common) in [
    (Vector, AbstractArray{Int}, Vector{Int}),
    (Array{Int}, AbstractMatrix, Matrix{Int}),
    (Vector{<:Real}, AbstractVector{<:Union{Int,String}}, Vector{<:Int}),
    (Vector{<:Real}, Vector{<:AbstractString}, Vector{Union{}}),
    (Vector{>:Int}, Vector{<:Real}, Vector{T} where Int<:T<:Real),
    (Vector{>:Real}, Vector{<:Integer}, Union{}),
    (Dict{Symbol}, AbstractDict{<:Any,Int}, Dict{Symbol,Int}),
    (Two{Int}, Two{T,T} where T, Two{Int,Int}),
    (Two{Int,String}, Two{T,T} where T, Union{}),
    (Rows, Source{Vector{Int}}, Rows{Int}),
    (Rows, Source{<:AbstractVector{Int}}, Rows{Int}),
    (Rows, Source{<:Real}, Union{}),
    (Tuple{T,T} where T, Tuple{Int,Any}, Tuple{Int,Int}),
    (Tuple{T,T} where T, Tuple{Int,AbstractFloat}, Union{}),
    (Tuple{T,T} where T, Tuple{Real,Integer}, Tuple{T,T} where T<:Integer),
    (Tuple{T,Vector{T}} where T, Tuple{Any,Vector{Int}}, Tuple{Int,Vector{Int}}),
    (Tuple{T,Vector{T}} where T, Tuple{String,Vector{Int}}, Union{}),
    (Tuple{Type{T},T} where T, Tuple{Type{Real},Union{Int,String}}, Tuple{Type{Real},Int}),
    (Tuple{Vararg{Real}}, Tuple{Any,Integer,Vararg{Any}}, Tuple{Real,Integer,Vararg{Real}}),
    (Tuple{Vararg{Int}}, Tuple{Vararg{String}}, Tuple{}),
    (Tuple{Array{Int,N},Vararg{Any,N}} where N, Tuple{Any,Int,Int}, Tuple{Matrix{Int},Int,Int}),
    (Union{Vector,Set}, Union{AbstractSet{Int},AbstractArray{Bool}}, Union{Vector{Bool},Set{Int}}),
    (NamedTuple{(:a,)}, NamedTuple{<:Any,Tuple{Int}}, NamedTuple{(:a,),Tuple{Int}}),
    (Type{<:Real}, Type{<:Union{Int,String}}, Type{<:Int}),
    (DataType, Type{Vector}, Union{}),
]
    found = (typeintersect(a, b), typeintersect(b, a))
    all(==(common), found) || println(a, " and ", b, " give ", found)
end
println(typeintersect(Vector, AbstractArray{Int}), " ", typeintersect(Tuple{T,T} where T, Tuple{Real,Integer}))
