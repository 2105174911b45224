# Finding characters, substrings and other patterns in strings.

export occursin, contains, startswith, endswith

const CharacterSet = Union{AbstractArray{Char,1},AbstractSet{Char},Tuple{Vararg{Char}}}
const SameCharacter = Fix2{<:Union{typeof(isequal),typeof(==)},Char}

"""
    next_match(pattern, s, from)

The first and the last byte of the first match from index `from` on, or `nothing`. An empty match ends before it
starts. Searching, splitting and replacing work for every pattern that has a method.
"""
function next_match(pattern::Union{AbstractString,Char}, s::Utf8, from::Int)
    start = text_find(s, utf8(pattern), from)
    return start == 0 ? nothing : (start, start + ncodeunits(pattern) - 1)
end
next_match(set::CharacterSet, s::Utf8, from::Int) = next_match(c -> c in set, s, from)
next_match(test::SameCharacter, s::Utf8, from::Int) = next_match(test.x, s, from)
function next_match(matches::Function, s::Utf8, from::Int)
    while from <= ncodeunits(s)
        c = s[from]
        matches(c) && return (from, from + ncodeunits(c) - 1)
        from += ncodeunits(c)
    end
    return nothing
end

"Like `next_match`, but the last match that doesn't reach past byte `limit`."
function previous_match(pattern::Union{AbstractString,Char}, s::Utf8, limit::Int)
    start = text_find_last(s, utf8(pattern), limit)
    return start == 0 ? nothing : (start, start + ncodeunits(pattern) - 1)
end
previous_match(set::CharacterSet, s::Utf8, limit::Int) = previous_match(c -> c in set, s, limit)
previous_match(test::SameCharacter, s::Utf8, limit::Int) = previous_match(test.x, s, limit)
function previous_match(matches::Function, s::Utf8, limit::Int)
    while limit >= 1
        start = thisind(s, limit)
        matches(s[start]) && return (start, limit)
        limit = start - 1
    end
    return nothing
end

# Where to search on after a match. An empty one must not be found again.
function index_after_match(s::Utf8, first::Int, last::Int)
    last >= first && return last + 1
    return first > ncodeunits(s) ? first + 1 : nextind(s, first)
end

# A pattern for one character is found at an index, and any other at a range of indices.
match_position(pattern, s::Utf8, ::Nothing) = nothing
function match_position(pattern, s::Utf8, (first, last)::Tuple{Int,Int})
    pattern isa Union{Char,Function} && return first
    return first:(last < first ? last : thisind(s, last))
end

const StringPattern = Union{AbstractString,Char,Function,AbstractPattern}

"The supertype of patterns, other than plain text and tests of characters, that strings can be searched for."
abstract type AbstractPattern end

findfirst(pattern::StringPattern, s::AbstractString) = findnext(pattern, s, 1)
findfirst(matches::Function, s::AbstractString) = findnext(matches, s, 1)
findlast(pattern::StringPattern, s::AbstractString) = findprev(pattern, s, lastindex(s))
findlast(matches::Function, s::AbstractString) = findprev(matches, s, lastindex(s))

findnext(pattern::StringPattern, s::AbstractString, from::Integer) = find_forward(pattern, utf8(s), Int(from))
findnext(matches::Function, s::AbstractString, from::Integer) = find_forward(matches, utf8(s), Int(from))
findprev(pattern::StringPattern, s::AbstractString, from::Integer) = find_backward(pattern, utf8(s), Int(from))
findprev(matches::Function, s::AbstractString, from::Integer) = find_backward(matches, utf8(s), Int(from))

function find_forward(pattern, s::Utf8, from::Int)
    1 <= from <= ncodeunits(s) + 1 || throw(BoundsError(s, from))
    pattern isa AbstractPattern || thisind(s, from) == from || throw(StringIndexError(s, from))
    return match_position(pattern, s, next_match(pattern, s, from))
end

function find_backward(pattern, s::Utf8, from::Int)
    pattern == "" && return max(from, 1):max(from, 1)-1
    0 <= from <= ncodeunits(s) + 1 || throw(BoundsError(s, from))
    limit = from > ncodeunits(s) ? ncodeunits(s) : nextind(s, from) - 1
    return match_position(pattern, s, previous_match(pattern, s, limit))
end

findall(pattern::StringPattern, s::AbstractString; overlap::Bool = false) = find_every(pattern, utf8(s), overlap)
findall(matches::Function, s::AbstractString) = find_every(matches, utf8(s), false)

function find_every(pattern, s::Utf8, overlap::Bool)
    positions = pattern isa Union{Char,Function} ? Int[] : UnitRange{Int}[]
    from = 1
    while from <= ncodeunits(s) + 1
        found = next_match(pattern, s, from)
        found === nothing && break
        push!(positions, match_position(pattern, s, found))
        from = index_after_match(s, found[1], overlap ? 0 : found[2])
    end
    return positions
end

function count(pattern::Union{AbstractString,Char,AbstractPattern}, s::AbstractString; overlap::Bool = false)
    return length(findall(pattern, s; overlap))
end

"""
`occursin(pattern, s)` says whether a string holds a substring, a character or a match.

Example:

    occursin("ell", "hello")  # => true
    occursin(r"^\\d+\$", "12a")  # => false
"""
function occursin(pattern::Union{AbstractString,Char,AbstractPattern}, s::AbstractString)
    return next_match(pattern, utf8(s), 1) !== nothing
end
occursin(s) = Fix2(occursin, s)

"""
`contains(s, pattern)` is `occursin(pattern, s)`.

Example:

    contains("hello", "ell")  # => true
"""
contains(s::AbstractString, pattern) = occursin(pattern, s)
contains(pattern) = Fix2(contains, pattern)

function in(c::Char, s::AbstractString)
    (s isa String && isascii(c) && ncodeunits(s) <= 12) || return occursin(c, s)
    # For a few bytes, as in `c in "aeiou"`, a loop costs less than the call of a kernel.
    for i in 1:ncodeunits(s)
        codeunit(s, i) == wrap_int(UInt8, c) && return true
    end
    return false
end
in(::AbstractString, ::AbstractString) = error("use occursin(needle, haystack) for string containment")

"""
`startswith(s, prefix)` says whether `s` starts with a string, a character, or one of a collection of characters.

Example:

    startswith("hello", "he")  # => true
"""
@primitive startswith(s::Utf8, prefix::Union{Utf8,Char}) = text_starts_with(s, prefix)
startswith(s::AbstractString, prefix::Union{AbstractString,Char}) = text_starts_with(utf8(s), utf8(prefix))
startswith(s::AbstractString, set::CharacterSet) = !isempty(s) && first(s) in set
startswith(prefix) = Fix2(startswith, prefix)

"""
`endswith(s, suffix)` says whether `s` ends with a string, a character, or one of a collection of characters.

Example:

    endswith("a.csv", ".csv")  # => true
"""
@primitive endswith(s::Utf8, suffix::Union{Utf8,Char}) = text_ends_with(s, suffix)
endswith(s::AbstractString, suffix::Union{AbstractString,Char}) = text_ends_with(utf8(s), utf8(suffix))
endswith(s::AbstractString, set::CharacterSet) = !isempty(s) && last(s) in set
endswith(suffix) = Fix2(endswith, suffix)
