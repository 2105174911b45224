# A set and a dictionary defined by a program get the generic operations.
struct SortedSet{T} <: AbstractSet{T}
    items::Vector{T}
    SortedSet{T}() where {T} = new(T[])
end
SortedSet(xs) = union!(SortedSet{eltype(xs)}(), xs)
Base.length(s::SortedSet) = length(s.items)
Base.iterate(s::SortedSet, i...) = iterate(s.items, i...)
Base.in(x, s::SortedSet) = insorted(x, s.items)
Base.push!(s::SortedSet, x) = (splice!(s.items, searchsorted(s.items, x), [x]); s)
Base.delete!(s::SortedSet, x) = (deleteat!(s.items, searchsorted(s.items, x)); s)
Base.empty(::SortedSet{T}, ::Type{U}=T) where {T,U} = SortedSet{U}()
Base.filter!(f, s::SortedSet) = (filter!(f, s.items); s)
Base.copy(s::SortedSet) = SortedSet(s.items)
Base.copymutable(s::SortedSet) = copy(s)
Base.emptymutable(s::SortedSet{T}, ::Type{U}=T) where {T,U} = SortedSet{U}()
a, b = SortedSet([3, 1, 2]), SortedSet([4, 3])
println(collect(a ∪ b), collect(a ∩ b), collect(setdiff(a, b)), collect(symdiff(a, b)))
println(a == Set(1:3), " ", a ⊆ a ∪ b, " ", isdisjoint(a, b), " ", isempty(a), " ", maximum(a), " ", hash(a) == hash(Set(1:3)))
println(a)
println(collect(filter(isodd, a)), collect(intersect!(copy(a), 2:9)), collect(push!(b, 9, 0)))

struct DefaultDict{K,V,F} <: AbstractDict{K,V}
    make::F
    data::Dict{K,V}
end
DefaultDict{K,V}(f) where {K,V} = DefaultDict(f, Dict{K,V}())
Base.getindex(d::DefaultDict, k) = get!(d.make, d.data, k)
Base.setindex!(d::DefaultDict, v, k) = setindex!(d.data, v, k)
Base.get(d::DefaultDict, k, default) = get(d.data, k, default)
Base.iterate(d::DefaultDict, s...) = iterate(d.data, s...)
Base.length(d::DefaultDict) = length(d.data)
d = DefaultDict{Int,Vector{String}}(Vector{String})
foreach(w -> push!(d[length(w)], w), ["ab", "cd"])
println(d, " ", haskey(d, 2), haskey(d, 3), " ", collect(keys(d)), collect(values(d)), " ", Dict(d) == d)
display(d)
