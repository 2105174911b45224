# Overlays that answer calls themselves: with a stand-in, or from a cache.

export Mock, Memoize

# The type of these callees. An overlay carries it as a parameter, so that other calls never reach its hooks.
callee_union(callees::Tuple) = Union{map(argument_type, callees)...}

"`Mock(f => g, ...)` is an overlay that calls `g` in place of `f` wherever `g` has a method for the arguments."
struct Mock{Mocked,Pairs<:Tuple} <: Overlay
    pairs::Pairs
    Mock(pairs::Pair...) = new{callee_union(map(first, pairs)),typeof(pairs)}(pairs)
end

function overdub(o::Mock{Mocked}, f::F, args...; kw...) where {Mocked,F<:Mocked}
    for (original, stand_in) in o.pairs
        original === f && applicable(stand_in, args...) && return stand_in(args...; kw...)
    end
    return recurse(o, f, args...; kw...)
end

Base.show(io::IO, o::Mock) = print(io, "Mock(", join(o.pairs, ", "), ')')

"""
`Memoize(fs...)` is an overlay that caches the results of these functions, in recursive calls too.
Two calls share a result if their arguments have the same types and are `isequal`.
"""
struct Memoize{Cached} <: Overlay
    results::Dict{Any,Any}
    Memoize(fs...) = new{callee_union(fs)}(Dict{Any,Any}())
end

function overdub(o::Memoize{Cached}, f::F, args...; kw...) where {Cached,F<:Cached}
    # A cached result would not depend on the tags of these arguments.
    is_tracked(f, args, values(kw)) && return recurse(o, f, args...; kw...)
    call = (f, args, values(kw))
    key = (typeof(call), call)
    haskey(o.results, key) && return o.results[key]
    return o.results[key] = recurse(o, f, args...; kw...)
end

Base.show(io::IO, o::Memoize) = print(io, "Memoize with ", length(o.results), " cached results")
