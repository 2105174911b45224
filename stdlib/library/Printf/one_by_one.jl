# Formatting one conversion at a time, for what the kernel can't do: the digits of `BigFloat`s, and the counts of `%n`.

import Base: exponent_suffix, leading_digits, scaled_digits

const CONVERSION = r"%%|%([-+ #0]*)(\*|\d*)(?:\.(\*|\d*))?[hlLqjzt]*([a-zA-Z])"

function format_one_by_one(form::Format, args::Tuple)
    io, remaining, done = IOBuffer(), collect(Any, args), 0
    for conversion in eachmatch(CONVERSION, form.text)
        print(io, byte_view(form.text, done + 1, conversion.offset - 1))
        done = conversion.offset + ncodeunits(conversion.match) - 1
        if conversion[4] == "n"
            popfirst!(remaining)[] = position(io)
        else
            print(io, conversion.match == "%%" ? "%" : next_conversion!(remaining, conversion))
        end
    end
    return take_string!(io) * byte_view(form.text, done + 1, ncodeunits(form.text))
end

function next_conversion!(remaining::Vector{Any}, conversion::RegexMatch)
    flags, width, places, letter = conversion
    text = String(conversion.match)
    args = splice!(remaining, 1:1+count('*', text))
    x = last(args)
    if !(x isa BigFloat && isfinite(x) && occursin(letter, "fFeEgGaAdiu"))
        return format_text(text, all_prepared(Format(text).letters, 1, Tuple(args))...)
    end
    columns = width == "*" ? Int(args[1]) : something(tryparse(Int, width), 0)
    wanted = places === nothing ? 6 : places == "*" ? Int(args[end-1]) : something(tryparse(Int, places), 0)
    body = if letter in ("a", "A")
        hexadecimal_text(x, places === nothing ? nothing : wanted, '#' in flags)
    else
        unsigned_text(x, lowercase(letter[1]), wanted, '#' in flags)
    end
    body = isuppercase(letter[1]) ? uppercase(body) : body
    sign = signbit(x) ? "-" : '+' in flags ? "+" : ' ' in flags ? " " : ""
    ('-' in flags || columns < 0) && return rpad(sign * body, abs(columns))
    return '0' in flags ? sign * lpad(body, columns - length(sign), '0') : lpad(sign * body, columns)
end

function unsigned_text(x::BigFloat, letter::Char, places::Int, keeps_point::Bool)
    letter in "diu" && return scaled_digits(x, 0)
    letter == 'f' && return pointed(scaled_digits(x, places), places, keeps_point)
    count = letter == 'e' ? places + 1 : max(places, 1)
    digits, power = leading_digits(x, count)
    is_plain = letter == 'g' && -4 <= power < count
    text = pointed(digits, is_plain ? count - 1 - power : count - 1, keeps_point)
    if letter == 'g' && !keeps_point && '.' in text
        text = rstrip(rstrip(text, '0'), '.')
    end
    return is_plain ? String(text) : text * exponent_suffix(power)
end

# As in Julia, the power of two is a multiple of four.
function hexadecimal_text(x::BigFloat, wanted::Union{Nothing,Int}, keeps_point::Bool)
    power = iszero(x) ? 0 : 4fld(exponent(x), 4)
    places = something(wanted, max(cld(power - x.scale, 4), 0))
    shift = x.scale - power + 4places
    digits = drop_bits(x.mantissa << max(shift, 0), max(-shift, 0), false, RoundNearest)
    return string("0x", pointed(string(digits; base = 16), places, keeps_point), power < 0 ? "p" : "p+", power)
end

function pointed(digits::String, places::Int, keeps_point::Bool)
    padded = lpad(digits, places + 1, '0')
    return places == 0 && !keeps_point ? padded : string(padded[1:end-places], '.', padded[end-places+1:end])
end
