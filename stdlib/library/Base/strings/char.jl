# Characters: code points, order, and the classes that Unicode puts them in.

export codepoint, isascii, isdigit, isxdigit, isletter, isnumeric, isspace, ispunct, iscntrl, isprint
export isuppercase, islowercase, isvalid

@primitive begin
    Char(c::Char) = c
    Char(code::BitInteger) = 0 <= code < 0x200000 ? wrap_int(Char, code) : throw(CodePointError(UInt32(code)))

    "`codepoint(c)` is the number that Unicode gives a character."
    function codepoint(c::Char)
        code = wrap_int(UInt32, c)
        return lt_int(code, 0x80000000) ? code : throw(InvalidCharError(c))
    end

    ==(a::Char, b::Char) = eq_int(a, b)
    !=(a::Char, b::Char) = ne_int(a, b)
    <(a::Char, b::Char) = lt_int(a, b)
    <=(a::Char, b::Char) = le_int(a, b)
    >(a::Char, b::Char) = lt_int(b, a)
    >=(a::Char, b::Char) = le_int(b, a)
    isequal(a::Char, b::Char) = eq_int(a, b)
    isless(a::Char, b::Char) = lt_int(a, b)

    -(a::Char, b::Char) = sub_int(wrap_int(Int, a), wrap_int(Int, b))
    +(c::Char, n::Integer) = Char(wrap_int(Int, c) + Int(n))
    +(n::Integer, c::Char) = c + n
    -(c::Char, n::Integer) = Char(wrap_int(Int, c) - Int(n))
    rem(c::Char, ::Type{T}) where {T<:BitInteger} = codepoint(c) % T

    function ncodeunits(c::Char)
        code = wrap_int(Int, c)
        code < 0x80000000 && return code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4
        # A malformed character holds its bytes.
        return code < 0x80000100 ? 1 : code < 0x80010000 ? 2 : code < 0x81000000 ? 3 : 4
    end

    "`isascii(c)` says whether a character, or all of a string, is ASCII."
    isascii(c::Char) = le_int(c, '\x7f')

    """
    `isdigit(c)` says whether `c` is one of `0` to `9`.

    Example:

        isdigit('7')  # => true
    """
    isdigit(c::Char) = le_int('0', c) && le_int(c, '9')

    "`isxdigit(c)` says whether `c` is a hexadecimal digit."
    isxdigit(c::Char) = isdigit(c) || 'a' <= c <= 'f' || 'A' <= c <= 'F'

    """
    `isletter(c)` says whether `c` is a letter of any script.

    Example:

        isletter('é')  # => true
    """
    isletter(c::Char) = isascii(c) ? 'a' <= c <= 'z' || 'A' <= c <= 'Z' : char_is_letter(c)

    "`isnumeric(c)` says whether `c` stands for a number in any script."
    isnumeric(c::Char) = char_is_numeric(c)

    """
    `isspace(c)` says whether `c` is white space.

    Example:

        isspace(' ')  # => true
    """
    isspace(c::Char) = isascii(c) ? c == ' ' || '\t' <= c <= '\r' : char_is_space(c)

    "`ispunct(c)` says whether `c` is punctuation."
    ispunct(c::Char) = char_is_punctuation(c)

    "`iscntrl(c)` says whether `c` is a control character."
    iscntrl(c::Char) = c < ' ' || '\x7f' <= c <= '\u9f'

    "`isprint(c)` says whether `c` is visible, or a space."
    isprint(c::Char) = char_is_printable(c)

    "`isuppercase(c)` says whether `c` is a capital letter."
    isuppercase(c::Char) = isascii(c) ? 'A' <= c <= 'Z' : char_is_upper(c)

    "`islowercase(c)` says whether `c` is a small letter."
    islowercase(c::Char) = isascii(c) ? 'a' <= c <= 'z' : char_is_lower(c)

    "`isvalid(x)` says whether a character or a string is valid Unicode. `isvalid(s, i)` asks if a character starts at `i`."
    isvalid(x::Union{Char,Utf8}) = text_is_valid(x)
end

(::Type{T})(c::Char) where {T<:Union{BitReal,BigInt,Rational,Complex}} = T(codepoint(c))
float(c::Char) = Float64(c)
isvalid(::Type{Char}, c::Char) = isvalid(c)
Integer(c::Char) = codepoint(c)
Char(code::Number) = Char(Int(code))
convert(::Type{T}, c::Char) where {T<:Number} = T(codepoint(c))
convert(::Type{Char}, code::Number) = Char(code)
isvalid(::Type{Char}, code::Integer) = 0 <= code <= 0x10ffff && isvalid(Char(code))
typemin(::Type{Char}) = '\0'
typemax(::Type{Char}) = byte_character(0xff)

"`Base.ismalformed(c)` says whether a character holds bytes that stand for no code point."
ismalformed(c::AbstractChar) = c isa Char && wrap_int(UInt32, c) >= 0x80000000

show(io::IO, c::Char) = print(io, '\'', text_escape(c, '\''), '\'')
function show(io::IO, ::PlainText, c::Char)
    show(io, c)
    is_compact(io) && return
    ismalformed(c) && return print(io, ": Malformed UTF-8 (category Ma: Malformed, bad data)")
    print(io, isascii(c) ? ": ASCII/Unicode U+" : ": Unicode U+", uppercase(string(codepoint(c); base = 16, pad = 4)))
    print(io, " (category ", char_category(c), ')')
end
