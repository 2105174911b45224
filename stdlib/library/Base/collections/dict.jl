# `Dict`: a hash table that keeps its entries in the order of their insertion.
#
# The entries lie in parallel vectors, where a deleted one leaves a gap until an insertion finds too many gaps.
# `slots` is an open-addressing table with linear probing, at most half full. A slot is 0, or holds 31 bits of the
# key's hash above the number of its entry. So a probe seldom compares keys in vain, and growing hashes nothing again.

export Dict

"""
    Dict(key => value...)
    Dict{K,V}(pairs)

A hash table that compares keys with `isequal`, and iterates in the order of insertion.
"""
mutable struct Dict{K,V} <: AbstractDict{K,V}
    slots::Vector{Int}
    const keys::Vector{K}
    const values::Vector{V}
    const live::Vector{Bool}
    count::Int
    # No entry before this one is live, so that a dictionary used as a queue finds its front at once.
    oldest::Int

    Dict{K,V}() where {K,V} = new{K,V}(array_new(Vector{Int}, FEWEST_SLOTS), K[], V[], Bool[], 0, 1)
    Dict{K,V}(d::Dict{K,V}) where {K,V} =
        new{K,V}(copy(d.slots), copy(d.keys), copy(d.values), copy(d.live), d.count, d.oldest)
end

const FEWEST_SLOTS = 8
const ENTRY_BITS = 32
const ENTRY_MASK = 4294967295

Dict{K,V}(itr) where {K,V} = add_entries!(Dict{K,V}(), itr)
Dict{K,V}(entries::Pair...) where {K,V} = add_entries!(Dict{K,V}(), entries)
Dict{K,V}(entry::Pair) where {K,V} = push!(Dict{K,V}(), entry)
Dict() = Dict{Any,Any}()
Dict(entries::Pair...) = dictionary_of(Dict, entries)
Dict(itr) = dictionary_of(Dict, itr)

# The multiplication spreads the poor hashes that programs define.
hash_code(key) = wrap_int(Int, lshr_int(mul_int(hash(key)::UInt, 0x9e3779b97f4a7c15), 33))

# The index of the slot that holds `key`, or of the free one where it would go.
function find_slot(d::Dict, key, code::Int)
    slots = d.slots
    mask = length(slots) - 1
    at = code & mask
    while true
        slot = slots[at+1]
        slot == 0 && return at + 1
        if lshr_int(slot, ENTRY_BITS) == code
            candidate = d.keys[slot&ENTRY_MASK]
            (candidate === key || isequal(key, candidate)) && return at + 1
        end
        at = (at + 1) & mask
    end
end

# The number of the entry for `key`, or 0.
find_entry(d::Dict, key) = d.slots[find_slot(d, key, hash_code(key))] & ENTRY_MASK

length(d::Dict) = d.count
haskey(d::Dict, key) = find_entry(d, key) != 0

function getindex(d::Dict, key)
    entry = find_entry(d, key)
    return entry == 0 ? throw(KeyError(key)) : d.values[entry]
end

function get(d::Dict, key, default)
    entry = find_entry(d, key)
    return entry == 0 ? default : d.values[entry]
end

function getkey(d::Dict, key, default)
    entry = find_entry(d, key)
    return entry == 0 ? default : d.keys[entry]
end

function setindex!(d::Dict{K,V}, x, given_key) where {K,V}
    key = given_key isa K ? given_key : converted_key(K, given_key)
    value = x isa V ? x : convert(V, x)::V
    code = hash_code(key)
    at = find_slot(d, key, code)
    entry = d.slots[at] & ENTRY_MASK
    if entry == 0
        add_entry!(d, at, code, key, value)
    else
        d.keys[entry] = key
        d.values[entry] = value
    end
    return d
end

function converted_key(::Type{K}, given) where {K}
    key = convert(K, given)::K
    return isequal(key, given) ? key : throw(ArgumentError("$(repr(given)) is not a valid key for type $K"))
end

function add_entry!(d::Dict, at::Int, code::Int, key, value)
    array_push!(d.keys, key)
    array_push!(d.values, value)
    entries = length(array_push!(d.live, true))
    d.slots[at] = shl_int(code, ENTRY_BITS) | entries
    d.count += 1
    2 * d.count > length(d.slots) && resize_slots!(d, (d.count < 65536 ? 4 : 2) * length(d.slots))
    entries > length(d.slots) && close_gaps!(d)
    return d
end

@noinline function resize_slots!(d::Dict, size::Int)
    slots = array_new(Vector{Int}, size)
    mask = size - 1
    for slot in d.slots
        slot == 0 && continue
        at = lshr_int(slot, ENTRY_BITS) & mask
        while slots[at+1] != 0
            at = (at + 1) & mask
        end
        slots[at+1] = slot
    end
    d.slots = slots
    return d
end

@noinline function close_gaps!(d::Dict)
    moved_to = array_new(Vector{Int}, length(d.live))
    kept = 0
    for entry in d.oldest:length(d.live)
        d.live[entry] || continue
        moved_to[entry] = kept += 1
        d.keys[kept] = d.keys[entry]
        d.values[kept] = d.values[entry]
    end
    for at in eachindex(d.slots)
        slot = d.slots[at]
        slot == 0 || (d.slots[at] = slot & ~ENTRY_MASK | moved_to[slot&ENTRY_MASK])
    end
    fill!(d.live, true)
    d.oldest = 1
    return keep_entries!(d, kept)
end

function keep_entries!(d::Dict, count::Int)
    resize!(d.keys, count)
    resize!(d.values, count)
    resize!(d.live, count)
    d.oldest = min(d.oldest, count + 1)
    return d
end

function delete!(d::Dict, key)
    at = find_slot(d, key, hash_code(key))
    entry = d.slots[at] & ENTRY_MASK
    entry == 0 && return d
    free_slot!(d.slots, at - 1)
    d.live[entry] = false
    d.count -= 1
    entry == d.oldest && (d.oldest = next_live(d, entry))
    if entry == length(d.live)
        while entry > 0 && !d.live[entry]
            entry -= 1
        end
        keep_entries!(d, entry)
    end
    return d
end

# Moves later slots of the same run back into the hole, so that no search ends at it too early.
function free_slot!(slots::Vector{Int}, hole::Int)
    mask = length(slots) - 1
    at = (hole + 1) & mask
    while slots[at+1] != 0
        displacement = (at - lshr_int(slots[at+1], ENTRY_BITS)) & mask
        if displacement >= (at - hole) & mask
            slots[hole+1] = slots[at+1]
            hole = at
        end
        at = (at + 1) & mask
    end
    slots[hole+1] = 0
    return slots
end

function pop!(d::Dict{K,V}) where {K,V}
    isempty(d) && throw(ArgumentError("dict must be non-empty"))
    newest = Pair{K,V}(d.keys[end], d.values[end])
    delete!(d, newest.first)
    return newest
end

function empty!(d::Dict)
    d.slots = array_new(Vector{Int}, FEWEST_SLOTS)
    d.count = 0
    return keep_entries!(d, 0)
end

function sizehint!(d::Dict, n::Integer)
    size = length(d.slots)
    while size >> 1 < min(n, ENTRY_MASK >> 2)
        size *= 2
    end
    return size > length(d.slots) ? resize_slots!(d, size) : d
end

copy(d::Dict{K,V}) where {K,V} = Dict{K,V}(d)

function next_live(d::Dict, entry::Int)
    while entry <= length(d.live) && !d.live[entry]
        entry += 1
    end
    return entry
end

function iterate(d::Dict{K,V}, from::Int = d.oldest) where {K,V}
    entry = next_live(d, from)
    return entry > length(d.live) ? nothing : (new_struct(Pair{K,V}, d.keys[entry], d.values[entry]), entry + 1)
end
