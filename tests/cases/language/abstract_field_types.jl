# Unions, open tuples and partly known named tuples have field types too.
# tiers: auto
attempt(f, args...) = try f(args...) catch problem; nameof(typeof(problem)) end
for (T, field) in (
    (Tuple{Int,Vararg{Real}}, 3), (Tuple{Vararg{E}} where {E<:Real}, 5), (Union{Tuple{Int},Tuple{Int8}}, 1), (Tuple, 2),
    (NamedTuple{(:a,)}, :a), (NamedTuple{(:a,)}, 2), (NamedTuple{(:a,),<:Tuple{Real}}, 1), (Pair{<:Real}, :first),
)
    println(attempt(fieldtype, T, field), " ", attempt(fieldcount, T))
end
repeated = Vararg{Int}
println(repeated.T, " ", isdefined(repeated, :N), " ", Vararg{Int,2}.N)
println(attempt(<:, TypeVar(:T), Any), " ", typejoin(1, Int))

# A closure can hold a type whose variables are free.
println(map(i -> Vector.body.parameters[i], 1:2), " ", (open -> () -> open)(Vector.body)())

Wide = Union{Val{1},Val{2},Val{3},Val{4}}
println((Tuple{Type{T},T} where {T<:NTuple{30,Wide}}) <: Tuple{Type{Tuple{Vararg{V}}},Tuple{Vararg{V}}} where {V})
println((NTuple{27,T} where {S,T<:Union{Array,Array{S}}}) <: Tuple{Vararg{AbstractArray}})
println((Ref{Tuple{Int,Vararg{Int,N}}} where {N}) <: Ref{Tuple{Vararg{Int,N}}} where {N})
println(Ref{Tuple{T,T} where T} <: Ref{Tuple{T,T}} where {T})
