# Other forms of a string: its case, padding and escapes.

export uppercase, lowercase, titlecase, uppercasefirst, lowercasefirst, lpad, rpad, ltruncate, rtruncate, ctruncate
export escape_string, unescape_string, ascii, bytes2hex, hex2bytes, hex2bytes!, @raw_str, @b_str

# How far each small letter of ASCII lies after its capital.
const CASE_DISTANCE = 32

@primitive begin
    """
    `uppercase(s)` is a string or a character in capital letters.

    Example:

        uppercase("café")  # => "CAFÉ"
    """
    uppercase(s::Utf8) = text_upper(s)
    uppercase(c::Char) = isascii(c) ? (islowercase(c) ? c - CASE_DISTANCE : c) : char_upper(c)

    """
    `lowercase(s)` is a string or a character in small letters.

    Example:

        lowercase("ÉTÉ")  # => "été"
    """
    lowercase(s::Utf8) = text_lower(s)
    lowercase(c::Char) = isascii(c) ? (isuppercase(c) ? c + CASE_DISTANCE : c) : char_lower(c)
end

uppercase(s::AbstractString) = uppercase(String(s))
lowercase(s::AbstractString) = lowercase(String(s))

"""
`titlecase(s; wordsep, strict = true)` starts each word with a capital. If `strict`, its other letters become small.

Example:

    titlecase("the long road")  # => "The Long Road"
"""
function titlecase(s::AbstractString; wordsep::Union{Function,Nothing} = nothing, strict::Bool = true)
    io, starts_word = IOBuffer(), true
    for c in s
        separates = wordsep === nothing ? !isletter(c) && !continues_grapheme(c) : wordsep(c)
        print(io, separates ? c : starts_word ? titlecase(c) : strict ? lowercase(c) : c)
        starts_word = separates
    end
    return take_string!(io)
end
# Four digraphs have a form of their own, between the capital and the small one. Georgian starts no word with a capital.
function titlecase(c::Char)
    'ა' <= c <= 'ჿ' && return c
    capital = uppercase(c)
    return capital in "ǄǇǊǱ" ? capital + 1 : capital
end

continues_grapheme(c::Char) = !isascii(c) && (startswith(char_category(c), 'M') || c == '\u200c' || c == '\u200d')

"`uppercasefirst(s)` makes the first character a capital."
uppercasefirst(s::AbstractString) = isempty(s) ? "" : string(titlecase(s[1]), SubString(s, nextind(s, 1)))

"`lowercasefirst(s)` makes the first character small."
lowercasefirst(s::AbstractString) = isempty(s) ? "" : string(lowercase(s[1]), SubString(s, nextind(s, 1)))

"""
`lpad(x, width, fill = ' ')` prints `x`, and fills it up to so many columns on the left.

Example:

    lpad(7, 3, '0')  # => "007"
"""
function lpad(x, width::Integer, fill::Union{AbstractString,Char} = ' ')
    text = string(x)
    return string(padding(fill, Int(width) - textwidth(text)), text)
end

"""
`rpad(x, width, fill = ' ')` prints `x`, and fills it up to so many columns on the right.

Example:

    rpad("ab", 4, '.')  # => "ab.."
"""
function rpad(x, width::Integer, fill::Union{AbstractString,Char} = ' ')
    text = string(x)
    return string(text, padding(fill, Int(width) - textwidth(text)))
end

function padding(fill::Union{AbstractString,Char}, columns::Int)
    columns <= 0 && return ""
    textwidth(fill) == 0 && throw(ArgumentError("$(repr(fill)) has no width, so it can't pad"))
    copies, rest = divrem(columns, textwidth(fill))
    return rest == 0 ? repeat(fill, copies) : string(repeat(fill, copies), first(string(fill), rest))
end

"`rtruncate(s, width, mark = '…')` cuts a string at the right to so many columns, and marks the cut."
rtruncate(s::AbstractString, width::Integer, mark = '…') = truncated(s, width, mark, Returns(true))

"`ltruncate(s, width, mark = '…')` cuts a string at the left to so many columns, and marks the cut."
ltruncate(s::AbstractString, width::Integer, mark = '…') = truncated(s, width, mark, Returns(false))

"`ctruncate(s, width, mark = '…'; prefer_left = true)` cuts the middle out of a string, to leave so many columns."
function ctruncate(s::AbstractString, width::Integer, mark = '…'; prefer_left::Bool = true)
    return truncated(s, width, mark, prefer_left ? (<=) : (<))
end

# Keeps one more character at each step while they fit. `from_left` picks the side, given the columns kept on each.
function truncated(s::AbstractString, width::Integer, mark::Union{AbstractString,Char}, from_left)
    width < 0 && throw(ArgumentError("the width must not be negative"))
    textwidth(s) <= width && return String(s)
    characters, left, right, room = collect(s), 0, 0, width - textwidth(mark)
    left_columns, right_columns = 0, 0
    while true
        is_left = from_left(left_columns, right_columns)
        columns = textwidth(characters[is_left ? left + 1 : end - right])
        left_columns + right_columns + columns > room && return string(first(s, left), mark, last(s, right))
        if is_left
            left, left_columns = left + 1, left_columns + columns
        else
            right, right_columns = right + 1, right_columns + columns
        end
    end
end

"""
    escape_string([io,] s, special = "\\""; keep = (), ascii = false, fullhex = false)

Writes backslashes, unprintable and `special` characters as escapes, but for those to `keep`. With `ascii` it escapes
all that is not ASCII, and with `fullhex` each code point has four or eight digits.
"""
function escape_string(s::AbstractString, special = '"'; keep = (), ascii::Bool = false, fullhex::Bool = false)
    isempty(keep) && !ascii && !fullhex && return text_escape(utf8(s), join(special))
    io, characters = IOBuffer(), collect(s)
    for (i, c) in enumerate(characters)
        if c in special || c in keep
            print(io, c in special ? "\\" : "", c)
        elseif !isascii(c) && !ismalformed(c) && (ascii || !isprint(c))
            # A digit that follows must not read as part of the escape.
            is_full = fullhex || i < length(characters) && isxdigit(characters[i+1])
            letter, width = c > '\uffff' ? ('U', 8) : ('u', 4)
            print(io, '\\', letter, string(codepoint(c); base = 16, pad = is_full ? width : 1))
        else
            print(io, text_escape(c, ""))
        end
    end
    return take_string!(io)
end
escape_string(io::IO, s::AbstractString, special = ""; options...) = print(io, escape_string(s, special; options...))

# The text of a raw literal. Only backslashes before a quote or at the end are doubled.
escape_raw_string(io::IO, s::AbstractString, delimiter::Char = '"') = print(io, escape_raw_string(s, delimiter))
function escape_raw_string(s::AbstractString, delimiter::Char = '"')
    io, backslashes = IOBuffer(), 0
    for c in s
        print(io, c == delimiter ? '\\'^(backslashes + 1) : "", c)
        backslashes = c == '\\' ? backslashes + 1 : 0
    end
    return take_string!(io) * '\\'^backslashes
end

"`unescape_string(s)` replaces the escapes in `s` with the characters that they stand for."
unescape_string(s::AbstractString) = text_unescape(utf8(s))
unescape_string(s::AbstractString, keep) =
    unescape_string(replace(s, r"\\."s => escape -> escape[2] in keep ? '\\' * escape : escape))
unescape_string(io::IO, s::AbstractString, keep = ()) = print(io, unescape_string(s, keep))

"`Base.format_bytes(n)` spells a number of bytes in the binary unit that suits it."
function format_bytes(count::Real; binary::Bool = true)
    base = binary ? 1024 : 1000
    count <= base && return string(round(Int, count), count == 1 ? " byte" : " bytes")
    unit = something(findfirst(power -> count <= base^(power + 1), 1:4), 5)
    return format_text("%.3f %s%s", count / base^unit, (binary ? "KMGTP" : "kMGTP")[unit], binary ? "iB" : "B")
end

"`ascii(s)` is `String(s)`, but throws `ArgumentError` unless all of it is ASCII."
ascii(s::AbstractString) = isascii(s) ? String(s) : throw(ArgumentError("invalid ASCII in $(repr(s))"))

"`bytes2hex(bytes)` writes each byte as two hexadecimal digits."
bytes2hex(bytes) = join(integer_text(UInt8(byte), 16, 2) for byte in bytes)
bytes2hex(io::IO, bytes) = print(io, bytes2hex(bytes))

"`hex2bytes(s)` reads each two hexadecimal digits as a byte."
function hex2bytes(text)
    digits = UInt8[parse(UInt8, Char(c); base = 16) for c in text]
    iseven(length(digits)) || throw(ArgumentError("the number of hexadecimal digits must be even"))
    return UInt8[digits[i] << 4 | digits[i+1] for i in 1:2:length(digits)]
end

"`raw\"...\"` is a string without escapes or interpolation."
macro raw_str(text)
    return text
end

"`b\"...\"` is the bytes of a string."
macro b_str(text)
    return codeunits(unescape_string(text))
end

"Stores `hex2bytes(text)` in `bytes`, which must have the right length."
function hex2bytes!(bytes::AbstractVector{UInt8}, text)
    decoded = hex2bytes(text)
    length(decoded) == length(bytes) || throw(ArgumentError("there must be two hexadecimal digits for each byte"))
    return copyto!(bytes, decoded)
end
