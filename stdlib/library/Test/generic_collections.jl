# Wrappers that offer only the least that their abstract type asks for, so that a test reaches a function's general method.

export GenericArray, GenericDict, GenericOrder, GenericSet

"Wraps an array, and offers only `size`, `similar` and indexing by integers."
struct GenericArray{T,N} <: AbstractArray{T,N}
    a::Array{T,N}
end

GenericArray{T}(args...) where {T} = GenericArray(Array{T}(args...))

Base.size(wrapper::GenericArray) = size(wrapper.a)
Base.IndexStyle(::Type{<:GenericArray}) = IndexLinear()
Base.getindex(wrapper::GenericArray, i::Int) = wrapper.a[i]
Base.setindex!(wrapper::GenericArray, x, i::Int) = (wrapper.a[i] = x; wrapper)
Base.similar(wrapper::GenericArray, ::Type{T}, dims::Dims) where {T} = GenericArray(similar(wrapper.a, T, dims))

"Wraps a dictionary, and offers only iteration, `get`, `setindex!` and `pop!`."
struct GenericDict{K,V} <: AbstractDict{K,V}
    s::AbstractDict{K,V}
end

Base.length(wrapper::GenericDict) = length(wrapper.s)
Base.iterate(wrapper::GenericDict, state...) = iterate(wrapper.s, state...)
Base.get(wrapper::GenericDict, key, default) = get(wrapper.s, key, default)
Base.setindex!(wrapper::GenericDict, value, key) = (wrapper.s[key] = value; wrapper)
Base.pop!(wrapper::GenericDict, key) = pop!(wrapper.s, key)

"Wraps a set, and offers only iteration and `in`."
struct GenericSet{T} <: AbstractSet{T}
    s::AbstractSet{T}
end

Base.length(wrapper::GenericSet) = length(wrapper.s)
Base.iterate(wrapper::GenericSet, state...) = iterate(wrapper.s, state...)
Base.in(x, wrapper::GenericSet) = x in wrapper.s

"Wraps a value, and offers only `isless`."
struct GenericOrder{T}
    val::T
end

Base.isless(a::GenericOrder, b::GenericOrder) = isless(a.val, b.val)
