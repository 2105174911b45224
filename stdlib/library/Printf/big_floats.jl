# Formatting `BigFloat`s, which have more digits than the kernel reads.

import Base: exponent_suffix, leading_digits, scaled_digits

const CONVERSION = r"%%|%([-+ #0]*)(\*|\d*)(?:\.(\*|\d*))?[hlLqjzt]*([a-zA-Z])"

function format_with_big_floats(form::Format, args::Tuple)
    remaining = collect(Any, args)
    return replace(form.text, CONVERSION => text -> text == "%%" ? "%" : next_conversion!(remaining, text))
end

function next_conversion!(remaining::Vector{Any}, text::AbstractString)
    flags, width, places, letter = match(CONVERSION, text).captures
    args = splice!(remaining, 1:1+count('*', text))
    x = last(args)
    if !(x isa BigFloat && isfinite(x) && letter in ("f", "F", "e", "E", "g", "G", "d", "i", "u"))
        x isa BigFloat && isfinite(x) && letter in ("a", "A") && throw(ArgumentError("`%$letter` takes no BigFloat"))
        return format_text(String(text), all_prepared(Format(text).letters, 1, Tuple(args))...)
    end
    columns = width == "*" ? Int(args[1]) : something(tryparse(Int, width), 0)
    wanted = places === nothing ? 6 : places == "*" ? Int(args[end-1]) : something(tryparse(Int, places), 0)
    body = unsigned_text(x, lowercase(letter[1]), wanted, '#' in flags)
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

function pointed(digits::String, places::Int, keeps_point::Bool)
    padded = lpad(digits, places + 1, '0')
    return places == 0 && !keeps_point ? padded : string(padded[1:end-places], '.', padded[end-places+1:end])
end
