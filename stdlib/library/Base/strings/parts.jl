# Taking strings apart, and putting them together.

export split, rsplit, eachsplit, eachrsplit, join, replace, strip, lstrip, rstrip, chop, chomp, chopprefix, chopsuffix

"""
    split(s, delimiter; limit = 0, keepempty = true)
    split(s; limit = 0, keepempty = false)

The substrings between the delimiters, or between white space. A positive `limit` bounds their number.

Example:

    split("a,b,c", ',')  # => SubString{String}["a", "b", "c"]
    split(" two  words ")  # => SubString{String}["two", "words"]
"""
function split(s::AbstractString; limit::Integer = 0, keepempty::Bool = false)
    limit == 0 && !keepempty && return byte_views(utf8(s), text_words(Array{Int,1}, utf8(s)))
    return split(s, isspace; limit, keepempty)
end
function split(s::AbstractString, delimiter; limit::Integer = 0, keepempty::Bool = true)
    text = utf8(s)
    if limit == 0 && is_plain_pattern(delimiter)
        return byte_views(text, text_split(Array{Int,1}, text, delimiter, keepempty))
    end
    return collect(eachsplit(text, delimiter; limit, keepempty))
end

# Whether the kernels can search for it.
is_plain_pattern(pattern) = pattern isa Char || pattern isa Utf8 && !isempty(pattern)

"`rsplit(s, delimiter; limit, keepempty)` is like `split`, but works from the end, so a `limit` leaves the start whole."
rsplit(s::AbstractString; limit::Integer = 0, keepempty::Bool = false) = rsplit(s, isspace; limit, keepempty)
function rsplit(s::AbstractString, delimiter; limit::Integer = 0, keepempty::Bool = true)
    delimiter == "" && return reverse!(map(part -> SubString(reverse(part)), split(reverse(s), ""; limit, keepempty)))
    text, parts = utf8(s), SubString{String}[]
    stop = ncodeunits(text)
    while length(parts) != limit - 1
        found = previous_match(delimiter, text, stop)
        found === nothing && break
        (keepempty || found[2] < stop) && push!(parts, byte_view(text, found[2] + 1, stop))
        stop = found[1] - 1
    end
    (keepempty || stop >= 1) && push!(parts, byte_view(text, 1, stop))
    return reverse!(parts)
end

struct Splitting{S<:Utf8,D}
    text::S
    delimiter::D
    limit::Int
    keepempty::Bool
end

"`eachsplit(s, delimiter; limit, keepempty)` has the parts that `split` gives. A loop finds each when it is due."
eachsplit(s::AbstractString; limit::Integer = 0, keepempty::Bool = false) = eachsplit(s, isspace; limit, keepempty)
function eachsplit(s::AbstractString, delimiter; limit::Integer = 0, keepempty::Bool = true)
    return LazyVector{SubString{String}}(Splitting(utf8(s), delimiter, Int(limit), keepempty))
end

first_state(::Splitting) = (1, 1, 0)

# The next part begins at `start`, which is 0 after the last. The search for its end begins at `from`.
function iterate(parts::Splitting, (start, from, count)::NTuple{3,Int})
    (; text, delimiter, limit, keepempty) = parts
    start == 0 && return nothing
    size = ncodeunits(text)
    while from <= size && count != limit - 1
        found = next_match(delimiter, text, from)
        (found === nothing || found[1] > size) && break
        first, last = found
        from = index_after_match(text, first, last)
        # An empty delimiter parts characters, and makes no empty part.
        if first > start || (keepempty && last >= first)
            return (byte_view(text, start, first - 1), (last + 1, from, count + 1))
        end
        start = last + 1
    end
    return keepempty || start <= size ? (byte_view(text, start, size), (0, 0, 0)) : nothing
end

"`eachrsplit(s, delimiter; limit, keepempty)` iterates over the parts that `rsplit` gives, the last one first."
eachrsplit(s::AbstractString, delimiter...; keywords...) = reverse!(rsplit(s, delimiter...; keywords...))

"""
`join([io,] items, delimiter = "", last = delimiter)` prints the items with delimiters between them.

Example:

    join(["a", "b", "c"], ", ", " and ")  # => "a, b and c"
"""
join(items, delimiter = "") = sprint(join, items, delimiter)
join(items, delimiter, last) = sprint(join, items, delimiter, last)
join(items::Array{<:Plain}, delimiter::Plain = "") = text_join(items, delimiter)

# An array holds substrings inline, and the kernel would have to put each on the heap to read it.
function join(items::Array{SubString{String}}, delimiter::Plain = "")
    count = length(items)
    wholes, spans = array_new(Array{String,1}, count), array_new(Array{Int,1}, 2count)
    for i in 1:count
        item = items[i]
        wholes[i], spans[2i-1], spans[2i] = whole(item), byte_offset(item), ncodeunits(item)
    end
    return text_join_spans(wholes, spans, delimiter)
end
function join(io::IO, items, delimiter = "")
    is_first = true
    for item in items
        is_first || print(io, delimiter)
        print(io, item)
        is_first = false
    end
end
function join(io::IO, items, delimiter, last)
    all_items = collect(items)
    for (i, item) in enumerate(all_items)
        i > 1 && print(io, i == length(all_items) ? last : delimiter)
        print(io, item)
    end
end

"""
    replace([io,] s, pattern => replacement, ...; count)

Replaces the matches in a string from left to right, and at most `count` of them. A replacement that is a function
is called with the matched text.

Example:

    replace("a-b-c", "-" => "+")  # => "a+b+c"
    replace("room 101", r"\\d+" => "N")  # => "room N"
"""
function replace(s::AbstractString, rules::Pair...; count::Integer = typemax(Int))
    return take_string!(replace(IOBuffer(), s, rules...; count))
end
function replace(s::AbstractString, rule::Pair; count::Integer = typemax(Int))
    is_plain = count == typemax(Int) && is_plain_pattern(rule.first) && rule.second isa Plain
    return is_plain ? text_replace(utf8(s), rule.first, rule.second) : take_string!(replace(IOBuffer(), s, rule; count))
end
function replace(io::IO, s::AbstractString, rules::Pair...; count::Integer = typemax(Int))
    count < 0 && throw(DomainError(count, "`count` must not be negative."))
    text = utf8(s)
    upcoming = Union{Nothing,Tuple{Int,Int}}[next_match(rule.first, text, 1) for rule in rules]
    replacements = map(rule -> replacement_for(rule.first, rule.second), rules)
    copied, from = 0, 1
    for _ in 1:count
        chosen = earliest_match(upcoming)
        chosen == 0 && break
        first, last = upcoming[chosen]::Tuple{Int,Int}
        # An empty match doesn't count right after another match.
        if first == 1 || last > copied
            print(io, byte_view(text, copied + 1, first - 1))
            print_replacement(io, replacements[chosen], rules[chosen].first, text, first, last, from)
        end
        copied, from = last, index_after_match(text, first, last)
        from > ncodeunits(text) + 1 && break
        for i in eachindex(upcoming)
            found = upcoming[i]
            found !== nothing && found[1] < from && (upcoming[i] = next_match(rules[i].first, text, from))
        end
    end
    print(io, byte_view(text, copied + 1, ncodeunits(text)))
    return io
end

function earliest_match(matches::Array{Union{Nothing,Tuple{Int,Int}},1})
    chosen, start = 0, typemax(Int)
    for i in eachindex(matches)
        found = matches[i]
        if found !== nothing && found[1] < start
            chosen, start = i, found[1]
        end
    end
    return chosen
end

replacement_for(pattern, replacement) = replacement

# The bytes from `first` to `last` are what a search from the index `from` has found.
print_replacement(io::IO, replacement, pattern, s::Utf8, first::Int, last::Int, from::Int) = print(io, replacement)
function print_replacement(io::IO, f::Function, pattern, s::Utf8, first::Int, last::Int, from::Int)
    print(io, f(pattern isa Union{AbstractString,AbstractPattern} ? byte_view(s, first, last) : s[first]))
end

"""
`lstrip([test,] s [, characters])` drops white space, or the given characters, from the start of a string.

Example:

    lstrip("007", '0')  # => "7"
"""
function lstrip(drop, s::AbstractString)
    text = utf8(s)
    kept = next_match(c -> !drop(c), text, 1)
    return kept === nothing ? byte_view(text, 1, 0) : byte_view(text, kept[1], ncodeunits(text))
end
lstrip(::AbstractString, ::AbstractString) = throw(cannot_strip_string())
lstrip(s::AbstractString) = byte_view(utf8(s), text_leading_space(utf8(s)) + 1, ncodeunits(s))
lstrip(s::AbstractString, characters::Union{Char,CharacterSet}) = lstrip(membership(characters), s)

"""
`rstrip([test,] s [, characters])` drops white space, or the given characters, from the end of a string.

Example:

    rstrip("1.500", '0')  # => "1.5"
"""
function rstrip(drop, s::AbstractString)
    text = utf8(s)
    kept = previous_match(c -> !drop(c), text, ncodeunits(text))
    return byte_view(text, 1, kept === nothing ? 0 : kept[2])
end
rstrip(::AbstractString, ::AbstractString) = throw(cannot_strip_string())
rstrip(s::AbstractString) = byte_view(utf8(s), 1, ncodeunits(s) - text_trailing_space(utf8(s)))
rstrip(s::AbstractString, characters::Union{Char,CharacterSet}) = rstrip(membership(characters), s)

"""
`strip([test,] s [, characters])` drops white space, or the given characters, from both ends of a string.

Example:

    strip("  hi  ")  # => "hi"
    strip("--hi--", '-')  # => "hi"
"""
strip(drop, s::AbstractString) = lstrip(drop, rstrip(drop, s))
strip(::AbstractString, ::AbstractString) = throw(cannot_strip_string())
strip(s::AbstractString) = lstrip(rstrip(s))
strip(s::AbstractString, characters::Union{Char,CharacterSet}) = strip(membership(characters), s)

cannot_strip_string() = ArgumentError("the characters to strip must be a `Char` or a collection of them, not a string")

membership(wanted::Char) = ==(wanted)
membership(set::CharacterSet) = c -> c in set

"`chop(s; head = 0, tail = 1)` drops so many characters from the start and the end of a string."
function chop(s::AbstractString; head::Integer = 0, tail::Integer = 1)
    isempty(s) && return SubString(s)
    return SubString(s, nextind(s, 1, head), prevind(s, lastindex(s), tail))
end

"""
`chomp(s)` drops one line ending from the end of a string.

Example:

    chomp("line\\n")  # => "line"
"""
chomp(s::AbstractString) = chopsuffix(s, endswith(s, "\r\n") ? "\r\n" : "\n")

"`chopprefix(s, prefix)` drops the prefix, if the string has it."
function chopprefix(s::AbstractString, prefix::Union{AbstractString,Char})
    return byte_view(utf8(s), startswith(s, prefix) ? ncodeunits(prefix) + 1 : 1, ncodeunits(s))
end

"`chopsuffix(s, suffix)` drops the suffix, if the string has it."
function chopsuffix(s::AbstractString, suffix::Union{AbstractString,Char})
    return byte_view(utf8(s), 1, ncodeunits(s) - (endswith(s, suffix) ? ncodeunits(suffix) : 0))
end
