# Finding the keys of items: by a test, by their order, or in another collection.

export findmax!, findmin!
export findfirst, findlast, findnext, findprev, findall, findmax, findmin, argmax, argmin, indexin, replace, replace!

"""
The key of the first item that makes `f` true (or is true), or `nothing`.

Example:

    findfirst(iseven, [1, 4, 6])  # => 2
    findfirst("lo", "hello")  # => 4:5
"""
findfirst(f::Function, collection) = first_match(f, collection)
findfirst(collection) = first_match(Unchanged(), collection)

function first_match(f, collection)
    for (key, x) in zip(keys(collection), values(collection))
        applied(f, x) && return key
    end
    return nothing
end

first_match(f, v::AbstractVector) = match_among(f, v, eachindex(v))

function first_match(is_equal::Fix2{<:Union{typeof(==),typeof(isequal)},Int}, r::OrdinalRange{Int,Int})
    return is_equal.x in r ? length(first(r):step(r):is_equal.x) : nothing
end

"""
The key of the last item that makes `f` true (or is true), or `nothing`.

Example:

    findlast(iseven, [2, 4, 5])  # => 2
"""
findlast(f::Function, collection) = match_among(f, collection, reverse(keys(collection)))
findlast(collection) = match_among(Unchanged(), collection, reverse(keys(collection)))

"""
Like `findfirst`, from the index `start` on.

Example:

    findnext(iseven, [2, 3, 4], 2)  # => 3
"""
findnext(f::Function, items, start) = match_among(f, items, keys_from(items, start))
findnext(items, start) = match_among(Unchanged(), items, keys_from(items, start))

"Like `findlast`, from the index `start` back."
findprev(f::Function, items, start) = match_among(f, items, keys_back_from(items, start))
findprev(items, start) = match_among(Unchanged(), items, keys_back_from(items, start))

keys_from(items, start::Integer) = Int(start):lastindex(items)
keys_from(a::AbstractArray, start::CartesianIndex) = view(keys(a), LinearIndices(a)[start]:length(a))
keys_back_from(items, start::Integer) = Int(start):-1:firstindex(items)
keys_back_from(a::AbstractArray, start::CartesianIndex) = view(keys(a), LinearIndices(a)[start]:-1:1)

function match_among(f, collection, candidates)
    for key in candidates
        applied(f, collection[key]) && return key
    end
    return nothing
end

"""
The keys of all items that make `f` true (or are true).

Example:

    findall(iseven, [1, 4, 6])  # => [2, 3]
"""
findall(f::Function, collection) = all_matches(f, collection)
findall(collection) = all_matches(Unchanged(), collection)

function all_matches(f, collection)
    found = eltype(keys(collection))[]
    for (key, x) in zip(keys(collection), values(collection))
        applied(f, x) && push!(found, key)
    end
    return found
end

all_matches(f, v::AbstractVector) = (require_one_based_indexing(v); matching_positions(f, v))

# Gathering the verdicts first takes no branch, and tells how long the result is.
function matching_positions(f, a::AbstractArray)
    f isa Unchanged && a isa Union{Array{Bool},BitArray} && return positions_in_mask(a)
    verdicts = Vector{Bool}(undef, length(a))
    for i in eachindex(verdicts)
        verdicts[i] = passes(applied(f, a[i]))
    end
    return positions_in_mask(verdicts)
end

@primitive positions_in_mask(mask::Union{Array{Bool},BitArray}) =
    positions_of_ones(mask isa Array ? packed_words(mask) : mask.chunks)

function positions_of_ones(words::Vector{UInt64})
    total = 0
    for word in words
        total += count_ones(word)
    end
    found, at = Vector{Int}(undef, total), 0
    for k in eachindex(words)
        word, ones = words[k], count_ones(words[k])
        for slot in at+1:at+ones
            found[slot] = 64k - 63 + trailing_zeros(word)
            word &= word - 1
        end
        at += ones
    end
    return found
end

findall(is_among::Fix2{typeof(in),<:AbstractArray}, a::AbstractArray) = all_matches(in(searchable(is_among.x)), a)
findall(is_among::Fix2{typeof(in),<:Number}, a::AbstractArray) = all_matches(isequal(is_among.x), a)

"""
The largest item, or the largest result of `f`, and its key. The first wins a tie.

Example:

    findmax([3, 9, 2])  # => (9, 2)
"""
findmax(collection; dims = :) = find_extreme(Unchanged(), Largest(), collection, dims)
findmax(f, collection; dims = :) = find_extreme(f, Largest(), collection, dims)

"""
The smallest item, or the smallest result of `f`, and its key. The first wins a tie.

Example:

    findmin([3, 9, 2])  # => (2, 3)
"""
findmin(collection; dims = :) = find_extreme(Unchanged(), Smallest(), collection, dims)
findmin(f, collection; dims = :) = find_extreme(f, Smallest(), collection, dims)

"""
The key of the largest item, or the item for which `f` is largest.

Example:

    argmax([3, 9, 2])  # => 2
    argmax(abs, [1, -5, 3])  # => -5
"""
argmax(collection; dims = :) = findmax(collection; dims)[2]
argmax(f, itr) = best_labelled(f, Largest(), Generator(Doubled(), itr))[2]

"""
The key of the smallest item, or the item for which `f` is smallest.

Example:

    argmin([3, 9, 2])  # => 3
"""
argmin(collection; dims = :) = findmin(collection; dims)[2]
argmin(f, itr) = best_labelled(f, Smallest(), Generator(Doubled(), itr))[2]

struct Doubled end
applied(::Doubled, x) = (x, x)

find_extreme(f, goal, collection, ::Colon) = best_labelled(f, goal, zip(values(collection), keys(collection)))

function find_extreme(f, goal, a::Array, ::Colon)
    isempty(a) && no_neutral_element()
    best, at = applied(f, a[1]), 1
    for i in 2:length(a)
        score = applied(f, a[i])
        if outdoes(goal, score, best)
            best, at = score, i
        end
    end
    return best, keys(a)[at]
end

function find_extreme(f, goal, a, dims)
    found = reduce_along(Scoring(f), Choosing(goal), collect(zip(a, keys(a))), NoInit(), dims)
    return map(first, found), map(last, found)
end

# The best score among `(item, label)` tuples, with its label.
best_labelled(f, goal, labelled) = fold_items(Scoring(f), Choosing(goal), labelled, NoInit())

struct Scoring{F}
    f::F
end

struct Choosing{Goal}
    goal::Goal
end

applied(scoring::Scoring, labelled) = (applied(scoring.f, labelled[1]), labelled[2])
combined(choosing::Choosing, best, other) = outdoes(choosing.goal, other[1], best[1]) ? other : best

# NaN and `missing` win both ways, as they do in `max` and `min`.
outdoes(::Largest, x, best) = isless(best, x)
# One comparison settles nearly every step of a search.
outdoes(::Largest, x::F, best::F) where {F<:IEEEFloat} = !(x < best) && isless(best, x)
outdoes(::Smallest, x::F, best::F) where {F<:IEEEFloat} =
    !(x > best) && (isnan(x) || isnan(best) ? isless(best, x) : isless(x, best))
outdoes(::Smallest, x, best) = has_no_order(x) || has_no_order(best) ? isless(best, x) : isless(x, best)

has_no_order(x) = x isa Missing || (x isa AbstractFloat && isnan(x))

"For each of `items`, the first index at which `a` holds it, or `nothing`."
function indexin(items, a::AbstractArray)
    places = Dict{eltype(a),keytype(a)}()
    for (i, x) in zip(keys(a), a)
        get!(places, x, i)
    end
    return Union{Nothing,keytype(a)}[get(places, x, nothing) for x in items]
end

const Replaceable = Union{AbstractArray,AbstractSet,AbstractDict,Tuple}

"""
    replace(collection, old => new...; count)
    replace(f, collection; count)

A copy in which up to `count` items are replaced.
"""
function replace(items::Replaceable, rules::Pair...; count::Union{Integer,Nothing} = nothing)
    T = replacement_type(eltype(items), rules, count === nothing)
    return replaced(Replacing(rules, something(count, typemax(Int))), items, T)
end
replace(f::Callable, items::Replaceable; count::Integer = typemax(Int)) =
    replaced(Replacing(f, count), items, nothing)

"Like `replace`, in place."
replace!(items::Replaceable, rules::Pair...; count::Integer = typemax(Int)) =
    replace_in!(Replacing(rules, count), items)
replace!(f::Callable, items::Replaceable; count::Integer = typemax(Int)) =
    replace_in!(Replacing(f, count), items)

mutable struct Replacing{Rules}
    const rules::Rules
    left::Int

    function Replacing(rules::Rules, count::Integer) where {Rules}
        count < 0 && throw(DomainError(count, "`count` must not be negative"))
        return new{Rules}(rules, Int(min(count, typemax(Int))))
    end
end

function applied(replacing::Replacing, x)
    replacing.left > 0 || return x
    y = replacement(replacing.rules, x)
    y === x || (replacing.left -= 1)
    return y
end

replacement(f, x) = f(x)
replacement(::Tuple{}, x) = x
replacement(rules::Tuple, x) = isequal(rules[1].first, x) ? rules[1].second : replacement(tuple_tail(rules), x)

# Replacing every `nothing` or `missing` takes its type out of the union.
function replacement_type(T::Type, rules::Tuple, replaces_all::Bool)
    for rule in rules
        if replaces_all && T isa Union && rule.first isa Union{Nothing,Missing}
            T = Union{filter(!=(typeof(rule.first)), union_members(T))...}
        end
        T = promote_type(T, typeof(rule.second))
    end
    return T
end

replaced(replacing::Replacing, t::Tuple, T) = Tuple(Generator(replacing, t))
replaced(replacing::Replacing, d::AbstractDict, T) = replace_in!(replacing, copy(d))
replaced(replacing::Replacing, d::AbstractDict, ::Type{Pair{K,V}}) where {K,V} =
    replace_in!(replacing, merge!(empty(d, K, V), d))
replaced(replacing::Replacing, s::AbstractSet, T) = Set(replaced(replacing, collect(s), T))

function replaced(replacing::Replacing, a::AbstractArray, T)
    T === nothing || return collect(T, Generator(replacing, a))
    items = collect(Generator(replacing, a))
    return convert(Array{promote_type(eltype(a), eltype(items))}, items)
end

replace_in!(replacing::Replacing, a::AbstractArray) = copyto!(a, Generator(replacing, a))

function replace_in!(replacing::Replacing, collection::Union{AbstractSet,AbstractDict})
    originals = collect(collection)
    items = collect(Generator(replacing, originals))
    if collection isa Union{Set,Dict}
        # Putting all back keeps each replacement in the place of its original.
        foldl(push!, items; init = empty!(collection))
    else
        for (original, x) in zip(originals, items)
            x === original || pop!(collection, collection isa AbstractDict ? original.first : original)
        end
    end
    # A replacement wins over an unchanged entry with the same key, wherever that stood.
    for (original, x) in zip(originals, items)
        x === original || push!(collection, x)
    end
    return collection
end

const Bytes = AbstractVector{<:Union{Int8,UInt8}}

# A run of bytes is found at a range of indices, as a string is.
findfirst(pattern::Bytes, bytes::Bytes) = findnext(pattern, bytes, 1)
findlast(pattern::Bytes, bytes::Bytes) = findprev(pattern, bytes, length(bytes))
function findnext(pattern::Bytes, bytes::Bytes, from::Integer)
    1 <= from <= length(bytes) + 1 || throw(BoundsError(bytes, from))
    return run_among(pattern, bytes, from:length(bytes)-length(pattern)+1)
end
function findprev(pattern::Bytes, bytes::Bytes, to::Integer)
    to < 0 && throw(BoundsError(bytes, to))
    return run_among(pattern, bytes, min(to, length(bytes))-length(pattern)+1:-1:1)
end

function findall(pattern::Bytes, bytes::Bytes; overlap::Bool = false)
    places, from = UnitRange{Int}[], 1
    while from <= length(bytes) + 1 && (place = findnext(pattern, bytes, from)) !== nothing
        push!(places, place)
        from = overlap || isempty(place) ? first(place) + 1 : last(place) + 1
    end
    return places
end

function run_among(pattern::Bytes, bytes::Bytes, starts::AbstractRange)
    for start in starts
        place = start:start+length(pattern)-1
        view(bytes, place) == pattern && return place
    end
    return nothing
end

"Stores the largest elements of `a` along the dimensions in which `best` has length 1, and their indices in `places`."
findmax!(best::AbstractArray, places::AbstractArray, a::AbstractArray) =
    map(copyto!, (best, places), findmax(a; dims = flat_dimensions(best, a)))

"Like `findmax!`, for the smallest elements."
findmin!(best::AbstractArray, places::AbstractArray, a::AbstractArray) =
    map(copyto!, (best, places), findmin(a; dims = flat_dimensions(best, a)))
