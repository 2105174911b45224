abstract type AbstractNode end
mutable struct Tree{T} <: AbstractNode
    kids::Union{Nothing,Pair{Tree{T},Tree{T}}}
    v::T
end
struct Self{T<:Union{Nothing,AbstractNode}} <: Ref{Self{T}} end
struct List{T}
    head::T
    tail::Union{List{T},Nothing}
end
println(Tree(nothing, 1), supertype(Self{Nothing}), List(1, List(2, nothing)))
