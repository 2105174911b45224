# Formatted output in the manner of C.

export @printf, @sprintf

# A width or a precision that the format leaves out, and one that it takes from the arguments.
const ABSENT = -1
const FROM_ARGUMENT = -2

# One `%` conversion, and the plain text before it.
struct Conversion
    before::String
    flags::String
    width::Int
    precision::Int
    letter::Char
end

"`Format(text)` is a parsed format string, for `Printf.format`."
struct Format
    conversions::Array{Conversion,1}
    after::String

    function Format(text::AbstractString)
        io, plain, conversions = IOBuffer(text), IOBuffer(), Conversion[]
        while !eof(io)
            c = read(io, Char)
            c == '%' && !accept!(io, '%') ? push!(conversions, read_conversion(io, take_string!(plain), text)) : print(plain, c)
        end
        return new(conversions, take_string!(plain))
    end
end

accept!(io::IO, wanted::Char) = !eof(io) && peek(io, Char) == wanted && read(io, Char) == wanted

function read_run(io::IO, allowed::String)
    run = ""
    while !eof(io) && peek(io, Char) in allowed
        run *= read(io, Char)
    end
    return run
end

read_count(io::IO, default::Int) = accept!(io, '*') ? FROM_ARGUMENT : something(tryparse(Int, read_run(io, "0123456789")), default)

function read_conversion(io::IO, before::String, text::AbstractString)
    flags, width = read_run(io, "-+ #0"), read_count(io, ABSENT)
    precision = accept!(io, '.') ? read_count(io, 0) : ABSENT
    read_run(io, "hlLqjzt")
    letter = eof(io) ? '%' : read(io, Char)
    letter in "diuxXofFeEgGaAsc" || throw(ArgumentError("the format $(repr(text)) has an unfinished or unsupported conversion"))
    return Conversion(before, flags, width, precision, letter)
end

"`Printf.format([io,] format, args...)` writes the arguments by a `Format`. Without a stream, it gives the text."
format(form::Format, args...) = sprint(format, form, args...)
function format(io::IO, form::Format, args...)
    needed = sum(it -> 1 + (it.width == FROM_ARGUMENT) + (it.precision == FROM_ARGUMENT), form.conversions; init = 0)
    needed == length(args) || throw(ArgumentError("the format takes $needed arguments, but got $(length(args))"))
    used = 0
    for conversion in form.conversions
        (; flags, width, precision) = conversion
        if width == FROM_ARGUMENT
            width = Int(args[used+=1])
            width < 0 && ((flags, width) = (flags * '-', -width))
        end
        precision == FROM_ARGUMENT && (precision = max(Int(args[used+=1]), ABSENT))
        print(io, conversion.before, converted(Conversion("", flags, width, precision, conversion.letter), args[used+=1]))
    end
    print(io, form.after)
end

function converted(conversion::Conversion, x)
    (; letter, precision) = conversion
    letter == 'c' && return aligned(conversion, string(x isa Integer ? Char(x) : first(x)))
    letter == 's' && return aligned(conversion, precision == ABSENT ? string(x) : first(string(x), precision))
    x isa Real || throw(ArgumentError("`%$letter` needs a real number, not a value of type $(typeof(x))"))
    isfinite(x) || return aligned(conversion, sign_text(conversion, x < 0) * string(abs(Float64(x))))
    if letter in "diuxXo"
        x isa Integer || return converted(Conversion("", conversion.flags, conversion.width, 0, 'f'), x)
        base = letter == 'o' ? 8 : letter in "xX" ? 16 : 10
        digits = lstrip(string(+x; base, pad = max(precision, 1)), '-')
        prefix = '#' in conversion.flags && base != 10 ? (base == 8 ? "0" : "0x") : ""
        return number_text(conversion, x < 0, prefix, digits, precision == ABSENT)
    end
    letter in "aA" && return number_text(conversion, signbit(x), "0x", hexadecimal_digits(abs(Float64(x)), precision), true)
    return number_text(conversion, signbit(x), "", float_digits(conversion, Float64(x)), true)
end

aligned(conversion::Conversion, text::AbstractString) = ('-' in conversion.flags ? rpad : lpad)(text, conversion.width)

sign_text(conversion::Conversion, negative::Bool) = negative ? "-" : '+' in conversion.flags ? "+" : ' ' in conversion.flags ? " " : ""

function number_text(conversion::Conversion, negative::Bool, prefix::String, digits::AbstractString, may_fill::Bool)
    start = sign_text(conversion, negative) * prefix
    fills = may_fill && '0' in conversion.flags && !('-' in conversion.flags)
    text = start * (fills ? lpad(digits, conversion.width - length(start), '0') : digits)
    return aligned(conversion, isuppercase(conversion.letter) ? uppercase(text) : text)
end

function float_digits(conversion::Conversion, x::Float64)
    style, keeps_point = lowercase(conversion.letter), '#' in conversion.flags
    decimals = conversion.precision == ABSENT ? 6 : conversion.precision
    style == 'g' && (decimals = max(decimals, 1) - 1)
    digits, power = split(float_decimals(x, decimals, true), 'e')
    exponent = parse(Int, power)
    is_fixed = style == 'f' || style == 'g' && -4 <= exponent <= decimals
    is_fixed && (digits = float_decimals(x, style == 'g' ? decimals - exponent : decimals, false))
    if keeps_point && !('.' in digits)
        digits *= '.'
    elseif style == 'g' && !keeps_point && '.' in digits
        digits = chopsuffix(rstrip(digits, '0'), ".")
    end
    return is_fixed ? String(digits) : string(digits, exponent < 0 ? "e-" : "e+", string(abs(exponent); pad = 2))
end

function hexadecimal_digits(x::Float64, precision::Int)
    places = precision == ABSENT ? 13 : min(precision, 13)
    digits = string(round(Int, ldexp(significand(x), 4places)); base = 16, pad = places + 1)
    fraction = precision == ABSENT ? rstrip(digits[2:end], '0') : rpad(digits[2:end], precision, '0')
    power = iszero(x) ? 0 : exponent(x)
    return string(digits[1], isempty(fraction) ? "" : ".", fraction, power < 0 ? "p" : "p+", power)
end

literal_format(text) = text isa String ? Format(text) : throw(ArgumentError("the format must be a string literal"))

"`Printf.format\"...\"` is a `Format`."
macro format_str(text)
    return Format(unescape_string(text))
end

"`@printf([io,] \"%-8s %6.2f\", args...)` prints the arguments by a C format."
macro printf(first, others...)
    first isa String && return :(format(stdout, $(Format(first)), $(map(esc, others)...)))
    return :(format($(esc(first)), $(literal_format(get(others, 1, nothing))), $(map(esc, others[2:end])...)))
end

"`@sprintf(\"%-8s %6.2f\", args...)` is the text that `@printf` would print."
macro sprintf(text, args...)
    return :(format($(literal_format(text)), $(map(esc, args)...)))
end
