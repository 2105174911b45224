# Indexing asks `to_indices` about a user's index type, and adding a method doesn't break ordinary indexing.
# tiers: auto
struct Middle end
Base.to_indices(a, axes, ::Tuple{Middle}) = ((length(a) + 1) ÷ 2,)
struct Picks <: AbstractVector{Int} end
Base.to_indices(a, given::Tuple{Vararg{Union{Integer,CartesianIndex,Picks}}}) = to_indices(a, axes(a), given)
println([1 2; 3 4]'[CartesianIndex(1, 2)])
println([5, 6, 7][Middle()])
