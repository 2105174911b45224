# A dictionary that never changes, and shares most of its storage with the one that it was made from.
#
# It is a trie on the `objectid` of the keys. A node is a bucket of entries, or a branch whose children the next bits
# choose among. A change copies the nodes on one path.

const TRIE_BITS = 4
const LARGEST_BUCKET = 8

struct TrieBranch
    children::Vector{Any}
end

"""
    Base.PersistentDict(pairs...)
    Base.PersistentDict(dict, pairs...)

An immutable dictionary that compares keys with `===`. Making one with another entry takes logarithmic time.
"""
struct PersistentDict{K,V} <: AbstractDict{K,V}
    root::Union{TrieBranch,Vector{Pair{K,V}}}
    count::Int

    PersistentDict{K,V}(root::Union{TrieBranch,Vector}, count::Int) where {K,V} = new{K,V}(root, count)
end

PersistentDict{K,V}(entries::Pair...) where {K,V} = PersistentDict(PersistentDict{K,V}(Pair{K,V}[], 0), entries...)
PersistentDict{K,V}(d::PersistentDict{K,V}, entries::Pair...) where {K,V} = PersistentDict(d, entries...)
PersistentDict(entry::Pair{K,V}, others::Pair...) where {K,V} = PersistentDict{K,V}(entry, others...)
PersistentDict(d::PersistentDict, entries::Pair...) =
    foldl((older, entry) -> PersistentDict(older, entry.first, entry.second), entries; init = d)
PersistentDict(d::PersistentDict, a::Pair, b::Pair) = PersistentDict(PersistentDict(d, a), b)

function PersistentDict(d::PersistentDict{K,V}, key, value) where {K,V}
    entry = Pair{K,V}(key, value)
    return PersistentDict{K,V}(trie_with(d.root, entry.first, (entry,), 0), d.count + !haskey(d, entry.first))
end

"`Base.delete(dict, key)` is a `PersistentDict` or a named tuple without the entry for `key`."
delete(d::PersistentDict{K,V}, key) where {K,V} =
    haskey(d, key) ? PersistentDict{K,V}(trie_with(d.root, key, (), 0), d.count - 1) : d

child_index(key, shift::Int) = Int((objectid(key) >> shift) % (1 << TRIE_BITS)) + 1

# A copy of a node in which `entries`, one or none, replace the entry for `key`.
function trie_with(branch::TrieBranch, key, entries::Tuple, shift::Int)
    children, i = copy(branch.children), child_index(key, shift)
    children[i] = trie_with(children[i], key, entries, shift + TRIE_BITS)
    return TrieBranch(children)
end

function trie_with(bucket::Vector, key, entries::Tuple, shift::Int)
    kept = push!(filter(entry -> entry.first !== key, bucket), entries...)
    (length(kept) <= LARGEST_BUCKET || shift >= 64) && return kept
    return TrieBranch(Any[filter(entry -> child_index(entry.first, shift) == i, kept) for i in 1:1<<TRIE_BITS])
end

function get(d::PersistentDict, key, default)
    node, shift = d.root, 0
    while node isa TrieBranch
        node = node.children[child_index(key, shift)]
        shift += TRIE_BITS
    end
    for entry in node
        entry.first === key && return entry.second
    end
    return default
end

length(d::PersistentDict) = d.count
empty(::PersistentDict, ::Type{K}, ::Type{V}) where {K,V} = PersistentDict{K,V}()
copy(d::PersistentDict) = d

function iterate(d::PersistentDict{K,V}, state::Tuple = (trie_entries!(Pair{K,V}[], d.root), 1)) where {K,V}
    entries, i = state
    return i > length(entries) ? nothing : (entries[i], (entries, i + 1))
end

trie_entries!(entries::Vector, bucket::Vector) = append!(entries, bucket)
trie_entries!(entries::Vector, branch::TrieBranch) = foldl(trie_entries!, branch.children; init = entries)
