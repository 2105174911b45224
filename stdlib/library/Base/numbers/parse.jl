# Reading numbers from text.

export parse, tryparse

# Without a base, a prefix such as `0x` may name one.
const GivenBase = Union{Nothing,Integer}

"""
`parse(T, text; base)` reads a number of type `T`, and throws if the text is none.

Example:

    parse(Int, "42")  # => 42
    parse(Float64, "1e3")  # => 1000.0
    parse(Int, "ff"; base = 16)  # => 255
"""
function parse(::Type{T}, text::AbstractString; base::GivenBase = nothing) where {T<:Union{BitInteger,BigInt}}
    number = tryparse(T, text; base)
    return number === nothing ? throw_unparsed(T, text, base) : number
end

function throw_unparsed(T::Type, text::AbstractString, base::GivenBase)
    result = read_integer(T, utf8(text), base)
    result === :overflow && throw(OverflowError("overflow parsing $(repr(text))"))
    result === :empty && throw(ArgumentError("input string is empty or only contains whitespace"))
    result === :unfinished && throw(ArgumentError("premature end of integer: $(repr(text))"))
    result === :spaced && throw(ArgumentError("extra characters after whitespace in $(repr(text))"))
    throw(ArgumentError("invalid base $(something(base, 10)) digit $(repr(result)) in $(repr(text))"))
end

function parse(::Type{T}, c::Char; base::Integer = 10) where {T<:Integer}
    digit = digit_value(c, checked_base(base))
    digit < base && return convert(T, digit)
    throw(ArgumentError(digit == typemax(Int) ? "invalid digit: $(repr(c))" : "invalid base $base digit $(repr(c))"))
end

function parse(::Type{T}, text::AbstractString) where {T<:Number}
    result = tryparse(T, text)
    return result === nothing ? throw(ArgumentError("cannot parse $(repr(text)) as $T")) : result
end

"""
`tryparse(T, text; base)` reads a number of type `T`, and gives `nothing` if the text is none.

Example:

    tryparse(Int, "12")  # => 12
    tryparse(Int, "twelve")  # => nothing
"""
function tryparse(::Type{T}, text::AbstractString; base::GivenBase = nothing) where {T<:Union{BitInteger,BigInt}}
    if T === Int && base === nothing
        plain = plain_decimal(utf8(text))
        plain === nothing || return plain
    end
    result = read_integer(T, utf8(text), base)
    return result isa T ? result : nothing
end

function tryparse(::Type{F}, text::AbstractString) where {F<:IEEEFloat}
    s = utf8(text)
    return text_to_float(F, whole(s), byte_offset(s), ncodeunits(s))
end

function tryparse(::Type{Bool}, text::AbstractString)
    word = strip(text)
    word in ("true", "false") && return word == "true"
    number = tryparse(UInt8, word)
    return number in (0, 1) ? number == 1 : nothing
end

function checked_base(base::Integer)
    return 2 <= base <= 62 ? Int(base) : throw(ArgumentError("invalid base: base must be 2 ≤ base ≤ 62, got $base"))
end

# Anything but a digit gives a value that is too large for every base.
function digit_value(c::Char, base::Int)
    isdigit(c) && return c - '0'
    'A' <= c <= 'Z' && return c - 'A' + 10
    'a' <= c <= 'z' && return c - 'a' + (base <= 36 ? 10 : 36)
    return typemax(Int)
end

# The usual case: a few digits, perhaps after a minus, that are too few to overflow. Anything else gives `nothing`.
function plain_decimal(text::Utf8)
    size = ncodeunits(text)
    1 <= size <= 18 || return nothing
    negative, number = size > 1 && codeunit(text, 1) == UInt8('-'), 0
    for i in 1+negative:size
        digit = codeunit(text, i) - UInt8('0')
        digit <= 0x09 || return nothing
        number = 10number + digit
    end
    return negative ? -number : number
end

# The number, or else the character that is no digit, or a symbol for another fault.
function read_integer(::Type{T}, text::Utf8, given_base::GivenBase) where {T<:Integer}
    rest = strip(text)
    isempty(rest) && return :empty
    negative = T <: Signed && rest[1] == '-'
    if negative || (T <: Signed && rest[1] == '+')
        rest = lstrip(byte_view(rest, 2, ncodeunits(rest)))
    end
    base = given_base === nothing ? prefixed_base(rest) : checked_base(given_base)
    if given_base === nothing && base != 10
        rest = byte_view(rest, 3, ncodeunits(rest))
    end
    isempty(rest) && return :unfinished
    invalid = next_match(c -> digit_value(c, base) >= base, rest, 1)
    invalid === nothing && return integer_from_digits(T, rest, base, negative)
    return isspace(rest[invalid[1]]) ? :spaced : rest[invalid[1]]
end

function integer_from_digits(::Type{T}, digits::Utf8, base::Int, negative::Bool) where {T<:BitInteger}
    number, radix = zero(T), base % T
    for c in digits
        digit = (negative ? -digit_value(c, base) : digit_value(c, base)) % T
        (mul_overflows(number, radix) || add_overflows(number * radix, digit)) && return :overflow
        number = number * radix + digit
    end
    return number
end

function prefixed_base(text::Utf8)
    (ncodeunits(text) >= 2 && text[1] == '0') || return 10
    return text[2] == 'x' ? 16 : text[2] == 'o' ? 8 : text[2] == 'b' ? 2 : 10
end
