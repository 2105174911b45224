struct P{T,N}
    x::T
end
const P1{T} = P{T,1}
const IntP = P{Int}
P1(x::T) where {T} = P{T,1}(x)
IntP(x, y) = P{Int,2}(x + y)
Two{T} = Tuple{T,T}
println(P1(2.0).x, P1{Int}(1).x, IntP(1, 2).x, (1, 2) isa Two, Two{Int}, P1{Int} <: IntP)
