# `BitSet`: a set of integers as the bits of a vector of words. Operations on two of them go word by word.

export BitSet

"A set of `Int`s that iterates in ascending order. It suits numbers that lie close together."
mutable struct BitSet <: AbstractSet{Int}
    const words::Vector{UInt}
    # Bit `b` of word `w` stands for `64 * (skipped + w - 1) + b`.
    skipped::Int

    BitSet() = new(UInt[], 0)
    BitSet(s::BitSet) = new(copy(s.words), s.skipped)
end

BitSet(itr) = union!(BitSet(), itr)

word_index(s::BitSet, n::Int) = n >> 6 - s.skipped + 1
bit_for(n::Int) = UInt(1) << (n & 63)

@primitive length(s::BitSet) = sum(count_ones, s.words; init = 0)
in(n::Int, s::BitSet) = get(s.words, word_index(s, n), UInt(0)) & bit_for(n) != 0
in(x, s::BitSet) = x isa Number && isinteger(x) && typemin(Int) <= real(x) <= typemax(Int) && Int(x) in s
empty(::BitSet, ::Type{T} = Int) where {T} = T === Int ? BitSet() : Set{T}()
copy(s::BitSet) = BitSet(s)
union(s::BitSet, others...) = union!(copy(s), others...)
sizehint!(s::BitSet, ::Integer; first::Bool = false, shrink::Bool = true) = s
pop!(s::BitSet) = pop!(s, last(s))
popfirst!(s::BitSet) = pop!(s, first(s))

function reduce_items(f::Unchanged, op::Union{Largest,Smallest,Bounding}, s::BitSet, ::NoInit, ::Colon)
    return isempty(s) ? empty_result(f, op, s) : combined(op, sole_result(op, first(s)), last(s))
end

function last(s::BitSet)
    at = length(s.words)
    while at > 0 && s.words[at] == 0
        at -= 1
    end
    at == 0 && throw(ArgumentError("collection must be non-empty"))
    return 64 * (s.skipped + at) - 1 - leading_zeros(s.words[at])
end

function push!(s::BitSet, x)
    n = convert(Int, x)
    1 <= word_index(s, n) <= length(s.words) || make_room!(s, n >> 6)
    s.words[word_index(s, n)] |= bit_for(n)
    return s
end

# Makes the words reach the one that stands for `64 * word` and up.
@noinline function make_room!(s::BitSet, word::Int)
    isempty(s.words) && (s.skipped = word)
    if word < s.skipped
        array_grow!(s.words, 1, s.skipped - word)
        s.skipped = word
    elseif word - s.skipped >= length(s.words)
        resize!(s.words, word - s.skipped + 1)
    end
    return s
end

function delete!(s::BitSet, x)
    x in s && (s.words[word_index(s, Int(x))] &= ~bit_for(Int(x)))
    return s
end

function empty!(s::BitSet)
    empty!(s.words)
    return s
end

function iterate(s::BitSet, state::Tuple{Int,UInt} = (0, UInt(0)))
    at, bits = state
    while bits == 0
        at >= length(s.words) && return nothing
        bits = s.words[at+=1]
    end
    return 64 * (s.skipped + at - 1) + trailing_zeros(bits), (at, bits & (bits - 1))
end

# The indices of the words of `a` that `b` has too, and what turns such an index into one of `b`.
function shared_words(a::BitSet, b::BitSet)
    shift = a.skipped - b.skipped
    return max(1, 1 - shift):min(length(a.words), length(b.words) - shift), shift
end

# Sets each word of `s` that `other` has too to the result of `op` on the two.
function combine_words!(op, s::BitSet, other::BitSet)
    shared, shift = shared_words(s, other)
    mine, theirs = s.words, other.words
    for i in shared
        mine[i] = op(mine[i], theirs[i+shift])
    end
    return shared
end

function make_room!(s::BitSet, other::BitSet)
    isempty(other.words) && return s
    return make_room!(make_room!(s, other.skipped), other.skipped + length(other.words) - 1)
end

add_all!(s::BitSet, other::BitSet) = combine_words!(or_int, make_room!(s, other), other)
toggle_all!(s::BitSet, other::BitSet) = combine_words!(xor_int, make_room!(s, other), other)
# Unlike another set, it toggles a repeated item each time.
toggle_all!(s::BitSet, items) = foreach(x -> x in s ? delete!(s, x) : push!(s, x), items)
delete_all!(s::BitSet, other::BitSet) = combine_words!(without_bits, s, other)
without_bits(word::UInt, other::UInt) = and_int(word, not_int(other))

function keep_common!(s::BitSet, other::BitSet)
    shared = combine_words!(and_int, s, other)
    isempty(shared) && return empty!(s)
    resize!(s.words, last(shared))
    array_delete!(s.words, 1, first(shared) - 1)
    s.skipped += first(shared) - 1
    return s
end

function issubset(a::BitSet, b::BitSet)
    shared, shift = shared_words(a, b)
    mine, theirs = a.words, b.words
    isempty(shared) && return has_no_bits(mine, 1:length(mine))
    has_no_bits(mine, 1:first(shared)-1) && has_no_bits(mine, last(shared)+1:length(mine)) || return false
    for i in shared
        without_bits(mine[i], theirs[i+shift]) == 0 || return false
    end
    return true
end

function has_no_bits(words::Vector{UInt}, range::UnitRange{Int})
    for i in range
        words[i] == 0 || return false
    end
    return true
end

==(a::BitSet, b::BitSet) = a === b || a ⊆ b && b ⊆ a
