# Regular expressions, their matches, and the substitutions that refer to them.

export Regex, RegexMatch, AbstractPattern, AbstractMatch, SubstitutionString, match, eachmatch, @r_str, @s_str

# Each letter stands for one bit of the flags, lowest first. The kernels know three more.
const REGEX_LETTERS = "imsxa"
const REGEX_ANCHORED = 32
const REGEX_NOT_EMPTY = 64
const REGEX_END_ANCHORED = 128

"""
    Regex(pattern, flags = "")

A regular expression in PCRE's syntax. The flags are `i` (ignore case), `m` (`^` and `\$` match at each line),
`s` (`.` matches a newline), `x` (white space and comments are ignored) and `a` (ASCII only).
"""
struct Regex <: AbstractPattern
    pattern::String
    flags::Int
    groups::Int

    function Regex(pattern::AbstractString, letters::AbstractString = "")
        flags = 0
        for letter in letters
            at = text_find(REGEX_LETTERS, letter, 1)
            at == 0 && throw(ArgumentError("unknown regex flag: $letter"))
            flags |= 1 << (at - 1)
        end
        return new(String(pattern), flags, length(regex_group_names(String(pattern), flags)))
    end
end

"`r\"pattern\"flags` is a `Regex`. Backslashes in it need no doubling."
macro r_str(pattern, flags...)
    return Regex(pattern, flags...)
end

flag_letters(regex::Regex) = join(letter for (i, letter) in enumerate(REGEX_LETTERS) if isodd(regex.flags >> (i - 1)))
group_names(regex::Regex) = regex_group_names(regex.pattern, regex.flags)
broadcastable(regex::Regex) = Ref(regex)
show(io::IO, regex::Regex) = print(io, "r\"", escape_raw_string(regex.pattern), '"', flag_letters(regex))

*(regex::Regex) = regex
*(a::Regex, others::Union{Regex,AbstractString,Char}...) = sequence(a, others...)
*(a::Union{AbstractString,Char}, b::Regex, others::Union{Regex,AbstractString,Char}...) = sequence(a, b, others...)
^(regex::Regex, count::Integer) = Regex("(?:$(regex.pattern)){$count}", flag_letters(regex))

function sequence(parts::Union{Regex,AbstractString,Char}...)
    flags = [flag_letters(part) for part in parts if part isa Regex]
    allequal('a' in letters for letters in flags) || throw(ArgumentError("cannot join ASCII and Unicode patterns"))
    shared = filter(letter -> all(contains(letter), flags), flags[1])
    return Regex(join(subpattern(part, shared) for part in parts), shared)
end
subpattern(regex::Regex, shared::String) = "(?$(filter(!in(shared), flag_letters(regex))):$(regex.pattern))"
subpattern(text::Union{AbstractString,Char}, ::String) = "\\Q" * replace(string(text), "\\E" => "\\\\E\\QE") * "\\E"

function next_match(regex::Regex, s::Utf8, from::Int)
    found = regex_find(regex.pattern, regex.flags, s, from)
    return found[1] == 0 ? nothing : found
end

occursin(regex::Regex, s::AbstractString; offset::Integer = 0) = next_match(regex, utf8(s), offset + 1) !== nothing

prefix_match(regex::Regex, s::AbstractString) = regex_find(regex.pattern, regex.flags | REGEX_ANCHORED, utf8(s), 1)
suffix_match(regex::Regex, s::AbstractString) = regex_find(regex.pattern, regex.flags | REGEX_END_ANCHORED, utf8(s), 1)

startswith(s::AbstractString, regex::Regex) = prefix_match(regex, s)[1] != 0
endswith(s::AbstractString, regex::Regex) = suffix_match(regex, s)[1] != 0
chopprefix(s::AbstractString, regex::Regex) = byte_view(utf8(s), prefix_match(regex, s)[2] + 1, ncodeunits(s))
function chopsuffix(s::AbstractString, regex::Regex)
    start = suffix_match(regex, s)[1]
    return byte_view(utf8(s), 1, start == 0 ? ncodeunits(s) : start - 1)
end

"The supertype of what `match` gives."
abstract type AbstractMatch end

"""
One match of a `Regex`: the text `match` at the index `offset`, and the groups' `captures` at their `offsets`.
`m[1]` and `m[:name]` give a capture, which is `nothing` if its group took no part.
"""
struct RegexMatch{S<:AbstractString} <: AbstractMatch
    match::SubString{S}
    captures::Array{Union{Nothing,SubString{S}},1}
    offset::Int
    offsets::Array{Int,1}
    regex::Regex
end

"""
`match(regex, s, [from])` is the first `RegexMatch` from an index on, or `nothing`.

Example:

    match(r"(\\d+)-(\\d+)", "pages 10-12")[2]  # => "12"
"""
match(regex::Regex, s::AbstractString, from::Integer = 1) = match_with(regex, regex.flags, utf8(s), Int(from))

function match_with(regex::Regex, flags::Int, s::Utf8, from::Int)
    count = regex.groups
    bounds = array_new(Array{Int,1}, 2count)
    start, stop = regex_groups!(regex.pattern, flags, s, from, bounds)
    start == 0 && return nothing
    captures, offsets = array_new(Array{Union{Nothing,SubString{String}},1}, count), array_new(Array{Int,1}, count)
    for i in 1:count
        first = offsets[i] = bounds[2i-1]
        captures[i] = first == 0 ? nothing : byte_view(s, first, bounds[2i])
    end
    return RegexMatch{String}(byte_view(s, start, stop), captures, start, offsets, regex)
end

group_number(m::RegexMatch, name::Union{AbstractString,Symbol}) = findfirst(==(String(name)), group_names(m.regex))

getindex(m::RegexMatch, i::Integer) = m.captures[i]
function getindex(m::RegexMatch, name::Union{AbstractString,Symbol})
    return m[@something group_number(m, name) error("no capture group named $name found in regex")]
end
haskey(m::RegexMatch, i::Integer) = 1 <= i <= length(m)
haskey(m::RegexMatch, name::Union{AbstractString,Symbol}) = group_number(m, name) !== nothing
keys(m::RegexMatch) = [isempty(name) ? i : name for (i, name) in enumerate(group_names(m.regex))]
length(m::RegexMatch) = length(m.captures)
iterate(m::RegexMatch, i::Int = 1) = i > length(m) ? nothing : (m[i], i + 1)
eltype(::Type{RegexMatch{S}}) where {S} = Union{Nothing,SubString{S}}
NamedTuple(m::RegexMatch) = NamedTuple{Tuple(map(Symbol, keys(m)))}(Tuple(m.captures))
Dict(m::RegexMatch) = Dict(pairs(m))

function show(io::IO, m::RegexMatch)
    print(io, "RegexMatch(", repr(m.match))
    for (key, capture) in zip(keys(m), m)
        print(io, ", ", key, '=', repr(capture))
    end
    print(io, ')')
end

struct RegexMatchIterator{S<:AbstractString}
    regex::Regex
    string::S
    overlap::Bool
end

"""
`eachmatch(regex, s; overlap = false)` iterates over all the matches in a string.

Example:

    join((m.match for m in eachmatch(r"\\d+", "1 and 23")), '+')  # => "1+23"
"""
eachmatch(regex::Regex, s::AbstractString; overlap::Bool = false) = RegexMatchIterator(regex, String(s), overlap)

eltype(::Type{<:RegexMatchIterator}) = RegexMatch
IteratorSize(::Type{<:RegexMatchIterator}) = SizeUnknown()

function iterate(matches::RegexMatchIterator, (from, follows_empty)::Tuple{Int,Bool} = (1, false))
    (; regex, string) = matches
    # Where an empty match was, a longer one may start too.
    m = follows_empty ? match_with(regex, regex.flags | REGEX_ANCHORED | REGEX_NOT_EMPTY, string, from) : nothing
    if m === nothing
        follows_empty && from > ncodeunits(string) && return nothing
        m = match_with(regex, regex.flags, string, follows_empty ? nextind(string, from) : from)
        m === nothing && return nothing
    end
    size = ncodeunits(m.match)
    return (m, (matches.overlap && size > 0 ? nextind(string, m.offset) : m.offset + size, size == 0))
end

"A replacement for `replace`, in which `\\1` and `\\g<name>` stand for groups and `\\0` for the whole match."
struct SubstitutionString{T<:AbstractString} <: AbstractString
    string::T
end

"`s\"...\"` is a `SubstitutionString`."
macro s_str(text)
    return SubstitutionString(text)
end

ncodeunits(s::SubstitutionString) = ncodeunits(s.string)
codeunit(s::SubstitutionString, i::Integer) = codeunit(s.string, i)
isvalid(s::SubstitutionString, i::Integer) = isvalid(s.string, i)
iterate(s::SubstitutionString, i::Integer = 1) = iterate(s.string, Int(i))
show(io::IO, s::SubstitutionString) = print(io, "s\"", escape_raw_string(s.string), '"')

# A substitution that has been read: text, and the numbers of groups.
struct Template
    parts::Array{Union{String,Int},1}
end

function replacement_for(pattern, substitution::SubstitutionString)
    names = pattern isa Regex ? group_names(pattern) : String[]
    parts, rest = Union{String,Int}[], SubString(substitution.string)
    while (at = text_find(rest, '\\', 1)) != 0
        push!(parts, text_slice(rest, 1, at - 1))
        escape = match(r"\\(?:(\d+)|g<([^>]+)>|[uUx][0-9a-fA-F]+|[^g])"a, rest, at)
        escape === nothing && error("Bad replacement string: $substitution")
        group = something(escape[1], escape[2], "")
        number = isempty(group) ? 0 : something(tryparse(Int, group), findfirst(==(group), names), typemax(Int))
        number <= length(names) || error("Bad replacement string: $substitution has no group $group to refer to")
        push!(parts, isempty(group) ? unescape_string(escape.match) : number)
        rest = byte_view(rest, at + ncodeunits(escape.match), ncodeunits(rest))
    end
    return Template(push!(parts, String(rest)))
end

function print_replacement(io::IO, template::Template, pattern, s::Utf8, first::Int, last::Int, from::Int)
    bounds = array_new(Array{Int,1}, pattern isa Regex ? 2pattern.groups : 0)
    isempty(bounds) || regex_groups!(pattern.pattern, pattern.flags, s, from, bounds)
    for part in template.parts
        if part isa String
            print(io, part)
        elseif part == 0
            print(io, byte_view(s, first, last))
        elseif bounds[2part-1] != 0
            print(io, byte_view(s, bounds[2part-1], bounds[2part]))
        end
    end
end
