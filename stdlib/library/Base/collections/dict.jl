# `Dict`: a hash table that keeps its entries in the order of their insertion.
#
# The entries lie in parallel vectors, where a deleted one leaves a gap until an insertion finds too many gaps.
# `slots` is an open-addressing table with linear probing, at most half full. The low bits of a key's code choose its
# slot. A slot is 0, or holds the code's other bits above the number of the entry, so a probe seldom compares keys in vain.
# A table of a few entries has no slots, and is searched by their codes.

export Dict

"""
    Dict(key => value...)
    Dict{K,V}(pairs)

A hash table that compares keys with `isequal`, and iterates in the order of insertion.

Example:

    ages = Dict("Ada" => 36)
    ages["Ada"]  # => 36
"""
mutable struct Dict{K,V} <: AbstractDict{K,V}
    slots::Vector{UInt32}
    const keys::Vector{K}
    const values::Vector{V}
    # The code of each entry's key, or 0 for a gap.
    const codes::Vector{UInt32}
    count::Int
    # No entry before this one is live, so that a dictionary used as a queue finds its front at once.
    oldest::Int

    Dict{K,V}() where {K,V} = new{K,V}(NO_SLOTS, K[], V[], UInt32[], 0, 1)
    Dict{K,V}(d::Dict{K,V}) where {K,V} =
        new{K,V}(has_slots(d) ? copy(d.slots) : NO_SLOTS, with_room(d.keys), with_room(d.values), with_room(d.codes),
            d.count, d.oldest)
end

# A copy is mostly made to be changed, and its first new entry should not copy all again.
function with_room(items::Vector{T}) where {T}
    count = length(items)
    longer = array_copy!(array_new(Vector{T}, count + (count >> 4)), 1, items, 1, count)
    return resize!(longer, count)
end

const NO_SLOTS = UInt32[]
const MOST_WITHOUT_SLOTS = 8
const FEWEST_SLOTS = 32
const MOST_SLOTS = 2147483648

Dict{K,V}(itr) where {K,V} = add_entries!(Dict{K,V}(), itr)
Dict{K,V}(entries::Pair...) where {K,V} = add_entries!(Dict{K,V}(), entries)
Dict{K,V}(entry::Pair) where {K,V} = push!(Dict{K,V}(), entry)
Dict() = Dict{Any,Any}()
Dict(entries::Pair...) = dictionary_of(Dict, entries)
Dict(itr) = dictionary_of(Dict, itr)

# The multiplication spreads the poor hashes that programs define.
hash_code(key) = wrap_int(Int, lshr_int(mul_int(hash(key)::UInt, 0x9e3779b97f4a7c15), 33)) | MOST_SLOTS

# The index of the slot that holds `key` and the number of its entry, or the free slot where it would go and 0.
function find_slot(d::Dict, key, code::Int)
    slots = d.slots
    mask = length(slots) - 1
    mask < 0 && return 0, find_without_slots(d, key, code)
    at = code & mask
    while true
        slot = wrap_int(Int, slots[at+1])
        slot == 0 && return at + 1, 0
        if xor_int(slot, code) <= mask
            candidate = d.keys[slot&mask]
            (candidate === key || isequal(key, candidate)) && return at + 1, slot & mask
        end
        at = (at + 1) & mask
    end
end

@noinline function find_without_slots(d::Dict, key, code::Int)
    codes = d.codes
    entry = 0
    while (entry += 1) <= length(codes)
        wrap_int(Int, codes[entry]) == code || continue
        candidate = d.keys[entry]
        (candidate === key || isequal(key, candidate)) && return entry
    end
    return 0
end

has_slots(d::Dict) = length(d.slots) > 0
@inline find_entry(d::Dict, key) = getfield(find_slot(d, key, hash_code(key)), 2)
slot_for(code::Int, entry::Int, mask::Int) = wrap_int(UInt32, code & not_int(mask) | entry)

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
    at, entry = find_slot(d, key, code)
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
    entries, size = length(array_push!(d.codes, wrap_int(UInt32, code))), length(d.slots)
    d.count += 1
    if size == 0
        entries <= MOST_WITHOUT_SLOTS && return d
        return rebuild!(d, FEWEST_SLOTS)
    end
    d.slots[at] = slot_for(code, entries, size - 1)
    2 * d.count > size && return rebuild!(d, (d.count < 65536 ? 4 : 2) * size)
    # The number of another entry would not fit in a slot.
    return entries == size - 1 ? rebuild!(d, size) : d
end

@noinline function rebuild!(d::Dict, size::Int)
    size > MOST_SLOTS && throw(OutOfMemoryError())
    slots = array_new(Vector{UInt32}, size)
    d.count < length(d.codes) && close_gaps!(d)
    d.slots = fill_slots!(slots, d.codes)
    return d
end

function fill_slots!(slots::Vector{UInt32}, codes::Vector{UInt32})
    mask = length(slots) - 1
    for entry in 1:length(codes)
        code = wrap_int(Int, codes[entry])
        at = code & mask
        while wrap_int(Int, slots[at+1]) != 0
            at = (at + 1) & mask
        end
        slots[at+1] = slot_for(code, entry, mask)
    end
    return slots
end

is_gap(d::Dict, entry::Int) = wrap_int(Int, d.codes[entry]) == 0

@noinline function close_gaps!(d::Dict)
    kept = 0
    for entry in d.oldest:length(d.codes)
        is_gap(d, entry) && continue
        kept += 1
        d.keys[kept], d.values[kept], d.codes[kept] = d.keys[entry], d.values[entry], d.codes[entry]
    end
    d.oldest = 1
    return keep_entries!(d, kept)
end

function keep_entries!(d::Dict, count::Int)
    resize!(d.keys, count)
    resize!(d.values, count)
    resize!(d.codes, count)
    d.oldest = min(d.oldest, count + 1)
    return d
end

function delete!(d::Dict, key)
    at, entry = find_slot(d, key, hash_code(key))
    return entry == 0 ? d : delete_entry!(d, at, entry)
end

# This finds the slot by the stored code, so it works even if the key has been changed in place.
function delete_entry!(d::Dict, entry::Int)
    (entry > length(d.codes) || is_gap(d, entry)) && return d
    has_slots(d) || return delete_entry!(d, 0, entry)
    mask = length(d.slots) - 1
    at = wrap_int(Int, d.codes[entry]) & mask
    while wrap_int(Int, d.slots[at+1]) & mask != entry
        at = (at + 1) & mask
    end
    return delete_entry!(d, at + 1, entry)
end

function delete_entry!(d::Dict, at::Int, entry::Int)
    has_slots(d) && free_slot!(d.slots, d.codes, at - 1)
    d.codes[entry] = 0x00000000
    d.count -= 1
    entry == d.oldest && (d.oldest = next_live(d, entry))
    if entry == length(d.codes)
        while entry > 0 && is_gap(d, entry)
            array_delete!(d.keys, entry, 1)
            array_delete!(d.values, entry, 1)
            array_delete!(d.codes, entry, 1)
            entry -= 1
        end
        d.oldest = min(d.oldest, entry + 1)
    else
        let_go!(d.keys, entry)
        let_go!(d.values, entry)
    end
    return d
end

let_go!(items::Vector{T}, entry::Int) where {T} = isbitstype(T) ? items : array_unset!(items, entry)

# Moves later slots of the same run back into the hole, so that no search ends at it too early.
function free_slot!(slots::Vector{UInt32}, codes::Vector{UInt32}, hole::Int)
    mask = length(slots) - 1
    at = (hole + 1) & mask
    while (entry = wrap_int(Int, slots[at+1]) & mask) != 0
        displacement = (at - wrap_int(Int, codes[entry])) & mask
        if displacement >= (at - hole) & mask
            slots[hole+1] = slots[at+1]
            hole = at
        end
        at = (at + 1) & mask
    end
    slots[hole+1] = 0x00000000
    return slots
end

function pop!(d::Dict{K,V}) where {K,V}
    isempty(d) && throw(ArgumentError("dict must be non-empty"))
    newest = Pair{K,V}(d.keys[end], d.values[end])
    delete_entry!(d, length(d.codes))
    return newest
end

filter!(f, d::Dict) = keep_where!(f, d)

function keep_where!(test, d::Dict{K,V}) where {K,V}
    entry = 0
    while (entry = next_live(d, entry + 1)) <= length(d.codes)
        applied(test, Pair{K,V}(d.keys[entry], d.values[entry])) || delete_entry!(d, entry)
    end
    return d
end

filter(f, d::Dict) = entries_where(f, d)

# The kept entries need no hashing, and their slots are filled once.
function entries_where(test, d::Dict{K,V}) where {K,V}
    kept, entry = Dict{K,V}(), 0
    while (entry = next_live(d, entry + 1)) <= length(d.codes)
        key, value, code = d.keys[entry], d.values[entry], d.codes[entry]
        applied(test, Pair{K,V}(key, value)) || continue
        array_push!(kept.keys, key)
        array_push!(kept.values, value)
        kept.count = length(array_push!(kept.codes, code))
    end
    return kept.count <= MOST_WITHOUT_SLOTS ? kept : rebuild!(kept, slots_for(kept.count))
end

function map!(f, part::ValueIterator{<:Dict})
    d, entry = part.dict, 0
    while (entry = next_live(d, entry + 1)) <= length(d.codes)
        d.values[entry] = f(d.values[entry])
    end
    return part
end

function empty!(d::Dict)
    d.slots = NO_SLOTS
    d.count = 0
    return keep_entries!(d, 0)
end

function sizehint!(d::Dict, n::Integer; shrink::Bool = true)
    wanted = Int(clamp(n, d.count, MOST_SLOTS >> 1))
    wanted <= MOST_WITHOUT_SLOTS && !has_slots(d) && return d
    size = slots_for(wanted)
    # A table that has just grown is four times as large as it need be, and is left so.
    size <= length(d.slots) && return shrink && 4size < length(d.slots) ? rebuild!(d, size) : d
    array_reserve!(d.keys, wanted)
    array_reserve!(d.values, wanted)
    array_reserve!(d.codes, wanted)
    return rebuild!(d, size)
end

slots_for(count::Int) = max(FEWEST_SLOTS, 1 << top_set_bit(max(2count - 1, 0)))

copy(d::Dict{K,V}) where {K,V} = Dict{K,V}(d)

function next_live(d::Dict, entry::Int)
    while entry <= length(d.codes) && is_gap(d, entry)
        entry += 1
    end
    return entry
end

# The number of the `n`th entry that is no gap.
function nth_entry(d::Dict, n::Int)
    length(d.codes) - d.oldest + 1 == d.count && return d.oldest + n - 1
    entry = d.oldest - 1
    while n > 0
        n -= d.codes[entry+=1] != 0
    end
    return entry
end

function iterate(d::Dict{K,V}, from::Int = d.oldest) where {K,V}
    entry = next_live(d, from)
    return entry > length(d.codes) ? nothing : (new_struct(Pair{K,V}, d.keys[entry], d.values[entry]), entry + 1)
end
