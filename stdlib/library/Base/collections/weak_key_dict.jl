# `WeakKeyDict`: a `Dict` of weak references, which drops the entries whose keys have died.
#
# A dead key matches no other, so a look-up needn't drop anything. The rest do so when the collector has been at work.

export WeakKeyDict

"""
    WeakKeyDict(key => value...)
    WeakKeyDict{K,V}(pairs)

A dictionary that doesn't keep its keys alive. They must be mutable objects, and are compared with `isequal`.
"""
mutable struct WeakKeyDict{K,V} <: AbstractDict{K,V}
    entries::Dict{WeakRef,V}
    # How many weak references the collector had cleared when dead entries were last dropped.
    clearings::Int
    # How many entries were left then.
    survivors::Int

    WeakKeyDict{K,V}() where {K,V} = new{K,V}(Dict{WeakRef,V}(), cleared_weak_references(), 0)
end

WeakKeyDict{K,V}(itr) where {K,V} = add_entries!(WeakKeyDict{K,V}(), itr)
WeakKeyDict{K,V}(entries::Pair...) where {K,V} = add_entries!(WeakKeyDict{K,V}(), entries)
WeakKeyDict() = WeakKeyDict{Any,Any}()
WeakKeyDict(entries::Pair...) = dictionary_of(WeakKeyDict, entries)
WeakKeyDict(itr) = dictionary_of(WeakKeyDict, itr)

empty(::WeakKeyDict, ::Type{K}, ::Type{V}) where {K,V} = WeakKeyDict{K,V}()
copy(d::WeakKeyDict{K,V}) where {K,V} = WeakKeyDict{K,V}(d)
IteratorSize(::Type{<:WeakKeyDict}) = SizeUnknown()

is_live(entry::Pair{WeakRef}) = entry.first.value !== nothing

function drop_dead_entries!(d::WeakKeyDict)
    d.clearings == cleared_weak_references() && return d
    d.clearings = cleared_weak_references()
    all(is_live, d.entries) || (d.entries = filter(is_live, d.entries))
    d.survivors = length(d.entries)
    return d
end

length(d::WeakKeyDict) = length(drop_dead_entries!(d).entries)
haskey(d::WeakKeyDict, key) = key !== nothing && haskey(d.entries, WeakRef(key))
get(d::WeakKeyDict, key, default) = key === nothing ? default : get(d.entries, WeakRef(key), default)
getindex(d::WeakKeyDict, key) = get(() -> throw(KeyError(key)), d.entries, WeakRef(key))

function getkey(d::WeakKeyDict, key, default)
    stored = getkey(d.entries, WeakRef(key), WeakRef()).value
    return stored === nothing ? default : stored
end

function setindex!(d::WeakKeyDict{K}, x, key) where {K}
    key isa K || throw(ArgumentError("$(repr(key)) is not a valid key for type $K"))
    key === nothing && throw(ArgumentError("`nothing` is not a valid WeakKeyDict key"))
    check_finalizable(key)
    # Dropping takes time in proportion to all entries, so it waits until they have doubled.
    length(d.entries) > 2 * d.survivors && drop_dead_entries!(d)
    d.entries[WeakRef(key)] = x
    return d
end

function delete!(d::WeakKeyDict, key)
    key === nothing || delete!(d.entries, WeakRef(key))
    return d
end

function empty!(d::WeakKeyDict)
    empty!(d.entries)
    d.survivors = 0
    return d
end

function sizehint!(d::WeakKeyDict, n::Integer; shrink::Bool = true)
    sizehint!(d.entries, n; shrink)
    return d
end

# The state holds the table, since dropping dead entries in the middle of a loop replaces that.
function iterate(d::WeakKeyDict{K,V}, state = (d.entries, d.entries.oldest)) where {K,V}
    entries, position = state
    while (next = iterate(entries, position)) !== nothing
        (reference, value), position = next
        key = reference.value
        key === nothing || return Pair{K,V}(key, value), (entries, position)
    end
    return nothing
end
