# Strings and substrings. An index counts bytes of UTF-8, so not every index starts a character.

export SubString, ncodeunits, codeunit, codeunits, thisind, nextind, prevind, reverseind, repeat, textwidth

"`SubString(s, i, j)` is like `s[i:j]`, but shares the bytes of `s`."
struct SubString{T<:AbstractString} <: AbstractString
    string::T
    offset::Int
    ncodeunits::Int

    function SubString{String}(s::AbstractString, i::Integer = 1, j::Integer = lastindex(s))
        text = utf8(s)
        return i > j ? byte_view(text, 1, 0) : byte_view(text, Int(i), last_byte(text, Int(i), Int(j)))
    end
end

# The strings that the kernels in Rust read.
const Utf8 = Union{String,SubString{String}}

utf8(s::Utf8) = s
utf8(s::AbstractString) = String(s)
utf8(c::Char) = c

# The bytes from `first` to `last`, which the caller has checked.
byte_view(s::String, first::Int, last::Int) = new_struct(SubString{String}, s, first - 1, max(last - first + 1, 0))
byte_view(s::SubString{String}, first::Int, last::Int) = byte_view(s.string, s.offset + first, s.offset + last)

# The parts of a text whose first and last indices a kernel has listed.
function byte_views(s::Utf8, bounds::Array{Int,1})
    parts = array_new(Array{SubString{String},1}, array_length(bounds) >> 1)
    for i in 1:array_length(parts)
        parts[i] = byte_view(s, bounds[2i-1], bounds[2i])
    end
    return parts
end

# The string that holds the bytes of a text, and how many come before them.
whole(s::String) = s
whole(s::SubString{String}) = getfield(s, :string)
byte_offset(::String) = 0
byte_offset(s::SubString{String}) = getfield(s, :offset)

# The last byte of the characters from index `i` to index `j`.
function last_byte(s::Utf8, i::Int, j::Int)
    (1 <= i && j <= ncodeunits(s)) || throw(BoundsError(s, i:j))
    isvalid(s, i) || throw(StringIndexError(s, i))
    return j + ncodeunits(s[j]) - 1
end

SubString(s::AbstractString, i::Integer = 1, j::Integer = lastindex(s)) = SubString{String}(s, i, j)
SubString(s::AbstractString, range::AbstractUnitRange{<:Integer}) = SubString(s, first(range), last(range))
parent(s::SubString) = s.string
parentindices(s::SubString) = (s.offset+1:s.offset+lastindex(s),)
view(s::AbstractString, range::AbstractUnitRange{<:Integer}) = SubString(s, range)
maybe_view(s::AbstractString, range::AbstractUnitRange{<:Integer}) = SubString(s, range)

@primitive begin
    String(s::String) = s
    String(s::SubString{String}) = text_slice(s.string, s.offset + 1, s.offset + s.ncodeunits)
    String(name::Symbol) = symbol_text(name)

    "`ncodeunits(s)` is the number of bytes in a string or a character."
    ncodeunits(s::String) = string_size(s)
    ncodeunits(s::SubString{String}) = s.ncodeunits

    "`codeunit(s, i)` is the `i`th byte of a string."
    codeunit(s::String, i::Int) = string_byte(s, i)
    function codeunit(s::SubString{String}, i::Int)
        return 1 <= i <= s.ncodeunits ? string_byte(s.string, s.offset + i) : throw(BoundsError(s, i))
    end

    length(s::Utf8) = text_length(whole(s), byte_offset(s), ncodeunits(s))
    isempty(s::Utf8) = ncodeunits(s) == 0

    function getindex(s::Utf8, i::Int)
        byte = codeunit(s, i)
        return lt_int(byte, 0x80) ? wrap_int(Char, byte) : text_char(s, i)
    end

    function iterate(s::Utf8, i::Int = 1)
        lt_int(ncodeunits(s), i) && return nothing
        byte = codeunit(s, i)
        lt_int(byte, 0x80) && return (wrap_int(Char, byte), add_int(i, 1))
        c = text_char(s, i)
        return (c, i + ncodeunits(c))
    end

    function ==(a::Utf8, b::Utf8)
        size = ncodeunits(a)
        return eq_int(size, ncodeunits(b)) && text_equal(whole(a), byte_offset(a), size, whole(b), byte_offset(b))
    end
    isequal(a::Utf8, b::Utf8) = a == b
    cmp(a::Utf8, b::Utf8) = text_compare(a, b)
    isless(a::Utf8, b::Utf8) = text_compare(a, b) < 0
    *(a::Union{Utf8,Char}, b::Union{Utf8,Char}) = text_concat(a, b)

    "`textwidth(s)` is the number of columns that a string or a character takes in a terminal."
    textwidth(s::Union{Utf8,Char}) = text_width(s)
end

# Taking the bytes empties the vector, as in Julia.
function String(bytes::Array{UInt8,1})
    s = bytes_text(bytes, 1, array_length(bytes))
    array_delete!(bytes, 1, array_length(bytes))
    return s
end
String(bytes::AbstractArray{UInt8,1}) = String(collect(bytes))
String(characters::Array{Char,1}) = text_join(characters, "")
String(characters::Union{AbstractString,AbstractArray{Char,1}}) = sprint(join, characters)
convert(::Type{T}, s::AbstractString) where {T<:AbstractString} = s isa T ? s : T(s)

Symbol(name::Symbol) = name
Symbol(parts...) = make_symbol(String(string(parts...)))

function ==(a::AbstractString, b::AbstractString)
    a === b && return true
    mine, theirs = iterate(a), iterate(b)
    while mine !== nothing && theirs !== nothing
        mine[1] == theirs[1] || return false
        mine, theirs = iterate(a, mine[2]), iterate(b, theirs[2])
    end
    return mine === nothing && theirs === nothing
end

cmp(a::AbstractString, b::AbstractString) = text_compare(utf8(a), utf8(b))
isless(a::AbstractString, b::AbstractString) = cmp(a, b) < 0
*(s::Union{AbstractString,Char}) = string(s)
*(a::Union{AbstractString,Char}, b::Union{AbstractString,Char}) = string(a, b)
^(s::Union{AbstractString,Char}, count::Integer) = repeat(s, count)
one(::Union{AbstractString,Type{<:AbstractString}}) = ""
typemin(::Union{String,Type{String}}) = ""

"`repeat(s, n)`, or `s^n`, joins `n` copies of a string or a character."
repeat(s::Union{AbstractString,Char}, count::Integer) = text_repeat(utf8(s), Int(min(count, typemax(Int))))

reverse(s::AbstractString) = text_reverse(utf8(s))
length(s::AbstractString) = length(String(s))
function length(s::AbstractString, i::Integer, j::Integer)
    1 <= i <= ncodeunits(s) + 1 || throw(BoundsError(s, i))
    0 <= j <= ncodeunits(s) || throw(BoundsError(s, j))
    return count(k -> isvalid(s, k), i:j)
end
textwidth(s::AbstractString) = textwidth(String(s))
sizeof(name::Symbol) = ncodeunits(String(name))
sizeof(s::AbstractString) = ncodeunits(s)
eltype(::Type{<:AbstractString}) = Char
isascii(s::AbstractString) = all(isascii, s)
isascii(units::AbstractVector{<:Integer}) = all(unit -> 0 <= unit < 0x80, units)
codeunit(::AbstractString) = UInt8
codeunit(s::Utf8, i::Integer) = codeunit(s, Int(i))

firstindex(::AbstractString) = 1
lastindex(s::AbstractString) = thisind(s, ncodeunits(s))
getindex(s::Utf8, i::Integer) = s[Int(i)]
getindex(s::AbstractString, i::Integer) = String(s)[i]
getindex(s::AbstractString, ::Colon) = s
getindex(s::AbstractString, indices::AbstractArray{<:Integer,1}) = sprint(io -> foreach(i -> print(io, s[i]), indices))
getindex(::AbstractString, ::AbstractArray{Bool,1}) = throw(ArgumentError("logical indexing not supported for strings"))
getindex(s::SubString{String}, range::AbstractUnitRange{<:Integer}) = SubString(s, range)
function getindex(s::String, range::AbstractUnitRange{<:Integer})
    i, j = Int(first(range)), Int(last(range))
    return i > j ? "" : text_slice(s, i, last_byte(s, i, j))
end
get(s::AbstractString, i::Integer, default) = checkbounds(Bool, s, i) ? s[i] : default
checkbounds(::Type{Bool}, s::AbstractString, i::Integer) = 1 <= i <= ncodeunits(s)
function checkbounds(::Type{Bool}, s::AbstractString, indices::AbstractArray{<:Integer})
    return all(i -> checkbounds(Bool, s, i), indices)
end
checkbounds(s::AbstractString, i) = checkbounds(Bool, s, i) ? nothing : throw(BoundsError(s, i))
isvalid(::Type{String}, text::Union{Utf8,AbstractArray{UInt8,1}}) = isvalid(sprint(write, text))
isvalid(s::Utf8, i::Integer) = 1 <= i <= ncodeunits(s) && thisind(s, i) == i

"`thisind(s, i)` is the index at which the character that holds byte `i` starts."
function thisind(s::AbstractString, i::Integer)
    (i == 0 || i == ncodeunits(s) + 1) && return Int(i)
    return codeunit(s, i) < 0x80 ? Int(i) : text_char_start(utf8(s), Int(i))
end

"""
`nextind(s, i, n = 1)` is the index of the `n`th character that starts after index `i`.

Example:

    nextind("é!", 1)  # => 3
"""
function nextind(s::AbstractString, i::Integer)
    i == 0 && return 1
    1 <= i <= ncodeunits(s) || throw(BoundsError(s, i))
    start = thisind(s, i)
    return start + ncodeunits(s[start])
end
function nextind(s::AbstractString, i::Integer, count::Integer)
    count < 0 && throw(ArgumentError("n cannot be negative: $count"))
    0 <= i <= ncodeunits(s) || throw(BoundsError(s, i))
    count == 0 && thisind(s, i) != i && throw(StringIndexError(s, i))
    at = Int(i)
    while count > 0 && at <= ncodeunits(s)
        at = nextind(s, at)
        count -= one(count)
    end
    return at + Int(count)
end

"`prevind(s, i, n = 1)` is the index of the `n`th character that starts before index `i`."
prevind(s::AbstractString, i::Integer) = 1 <= i <= ncodeunits(s) + 1 ? thisind(s, i - 1) : throw(BoundsError(s, i))
function prevind(s::AbstractString, i::Integer, count::Integer)
    count < 0 && throw(ArgumentError("n cannot be negative: $count"))
    1 <= i <= ncodeunits(s) + 1 || throw(BoundsError(s, i))
    count == 0 && thisind(s, i) != i && throw(StringIndexError(s, i))
    at = Int(i)
    while count > 0 && at >= 1
        at = prevind(s, at)
        count -= one(count)
    end
    return at - Int(count)
end

"`reverseind(s, i)` is the index in `s` of the character that `reverse(s)` has at index `i`."
reverseind(s::AbstractString, i::Integer) = thisind(s, ncodeunits(s) - i + 1)

first(s::AbstractString, count::Integer) = s[1:min(lastindex(s), nextind(s, 0, count))]
last(s::AbstractString, count::Integer) = s[max(1, prevind(s, ncodeunits(s) + 1, count)):end]
first(s::AbstractString) = s[1]
last(s::AbstractString) = s[end]

struct EachStringIndex{S<:AbstractString}
    string::S
end

eachindex(s::AbstractString) = EachStringIndex(s)
keys(s::AbstractString) = EachStringIndex(s)
length(indices::EachStringIndex) = length(indices.string)
last(indices::EachStringIndex) = lastindex(indices.string)
eltype(::Type{<:EachStringIndex}) = Int
function iterate(indices::EachStringIndex, i::Int = 1)
    return i > ncodeunits(indices.string) ? nothing : (i, nextind(indices.string, i))
end

struct CodeUnits{T,S<:AbstractString} <: DenseArray{T,1}
    s::S
end

"`codeunits(s)` is the bytes of a string, as a vector that can't be changed."
codeunits(s::AbstractString) = CodeUnits(s)
CodeUnits(s::AbstractString) = CodeUnits{codeunit(s),typeof(s)}(s)
IndexStyle(::Type{<:CodeUnits}) = IndexLinear()
strides(::CodeUnits) = (1,)
elsize(::Type{<:CodeUnits{T}}) where {T} = sizeof(T)
similar(::Type{<:CodeUnits{T}}, dims::Dims) where {T} = Array{T}(undef, dims)
size(units::CodeUnits) = (ncodeunits(units.s),)
getindex(units::CodeUnits, i::Int) = codeunit(units.s, i)
Array{Char,1}(s::AbstractString) = collect(s)
function Array{UInt8,1}(s::AbstractString)
    bytes = UInt8[]
    bytes_write!(bytes, 1, utf8(s))
    return bytes
end

function map(f, s::AbstractString)
    io = IOBuffer()
    for c in s
        mapped = f(c)
        mapped isa AbstractChar || throw(ArgumentError("`map` over a string needs a function that returns characters"))
        print(io, mapped)
    end
    return take_string!(io)
end

function filter(keep, s::AbstractString)
    io = IOBuffer()
    for c in s
        keep(c) && print(io, c)
    end
    return take_string!(io)
end

show(io::IO, s::AbstractString) = print(io, '"', text_escape(utf8(s), "\"\$"), '"')
