# Formats of dates and times, and writing by them.

export DateFormat, @dateformat_str, ISODateFormat, ISODateTimeFormat, ISOTimeFormat, RFC1123Format

"A piece of a `DateFormat`."
abstract type AbstractDateToken end

"A run of `width` times the code `letter`. It is `fixed` in width if no delimiter parts it from the next code."
struct DatePart{letter} <: AbstractDateToken
    width::Int
    fixed::Bool
end

"The `N` characters between two codes."
struct Delim{T,N} <: AbstractDateToken
    d::T
end

Delim(d::Char) = Delim{Char,1}(d)
Delim(d::String) = Delim{String,length(d)}(d)

# The name of a weekday is read, but no constructor takes it.
struct DayOfWeekToken end

"The part of a date or time that each code of a format stands for. A program may add codes."
const CONVERSION_SPECIFIERS = Dict{Char,Type}(
    'y' => Year, 'Y' => Year, 'm' => Month, 'u' => Month, 'U' => Month, 'd' => Day,
    'e' => DayOfWeekToken, 'E' => DayOfWeekToken,
    'H' => Hour, 'I' => Hour, 'M' => Minute, 'S' => Second, 's' => Millisecond, 'p' => AMPM,
)

"""
    DateFormat(text, locale = "english")

A format for parsing and for `Dates.format`. A code is repeated to give its width, and a backslash makes it plain text.

| code | meaning | code | meaning |
|---|---|---|---|
| `y` | year, cut to the width | `H` | hour from 0 to 23 |
| `Y` | year in full | `I` | hour from 1 to 12 |
| `m` | month | `p` | AM or PM |
| `u`, `U` | short or full name of the month | `M` | minute |
| `d` | day | `S` | second |
| `e`, `E` | short or full name of the weekday | `s` | fraction of a second, to the millisecond |
"""
struct DateFormat{S,T<:Tuple}
    tokens::T
    locale::DateLocale
end

function DateFormat(text::AbstractString, locale::Locale = ENGLISH)
    tokens = Tuple(format_tokens(collect(text)))
    return DateFormat{Symbol(text),typeof(tokens)}(tokens, locale_of(locale))
end

function format_tokens(chars::Vector{Char})
    tokens = AbstractDateToken[]
    is_code(i::Int) = i <= length(chars) && haskey(CONVERSION_SPECIFIERS, chars[i]) && get(chars, i - 1, ' ') != '\\'
    start = 1
    while start <= length(chars)
        next = start
        if is_code(start)
            next = something(findnext(!=(chars[start]), chars, start), length(chars) + 1)
            push!(tokens, DatePart{chars[start]}(next - start, is_code(next)))
        else
            plain = Char[]
            while next <= length(chars) && !is_code(next)
                chars[next] == '\\' && next < length(chars) && (next += 1)
                push!(plain, chars[next])
                next += 1
            end
            push!(tokens, Delim(length(plain) == 1 ? plain[1] : String(plain)))
        end
        start = next
    end
    return tokens
end

"`dateformat\"yyyy-mm-dd\"` is a `DateFormat` that is made only once."
macro dateformat_str(text)
    return DateFormat(text)
end

"The format `yyyy-mm-dd`, which is the default for a `Date`."
const ISODateFormat = DateFormat("yyyy-mm-dd")

"The format `yyyy-mm-dd\\THH:MM:SS.s`, which is the default for a `DateTime`."
const ISODateTimeFormat = DateFormat("yyyy-mm-dd\\THH:MM:SS.s")

"The format `HH:MM:SS.s`, which is the default for a `Time`."
const ISOTimeFormat = DateFormat("HH:MM:SS.s")

"The format `e, dd u yyyy HH:MM:SS`, as mail and HTTP use it."
const RFC1123Format = DateFormat("e, dd u yyyy HH:MM:SS")

default_format(::Type{Date}) = ISODateFormat
default_format(::Type{DateTime}) = ISODateTimeFormat
default_format(::Type{Time}) = ISOTimeFormat

Base.broadcastable(form::DateFormat) = Ref(form)

show(io::IO, ::DateFormat{S}) where {S} = print(io, "dateformat\"", S, '"')
show(io::IO, part::DatePart{letter}) where {letter} = print(io, "DatePart(", letter^part.width, ')')

function show(io::IO, delimiter::Delim)
    escaped(c::Char) = c == '\\' || haskey(CONVERSION_SPECIFIERS, c) ? string('\\', c) : string(c)
    print(io, "Delim(", join(escaped(c) for c in delimiter.d), ')')
end

"`Dates.format(t, format; locale)` is the text of `t` by a `DateFormat` or a string. With `io` first, it prints it."
format(t::TimeType, form::DateFormat) = sprint(format, t, form)
format(t::TimeType, text::AbstractString; locale::Locale = ENGLISH) = format(t, DateFormat(text, locale))
format(io::IO, t::TimeType, form::DateFormat) = foreach(token -> format(io, token, t, form.locale), form.tokens)

format(io::IO, token::AbstractDateToken, t, ::DateLocale) = format(io, token, t)
format(io::IO, ::DatePart{'u'}, t, locale::DateLocale) = print(io, monthabbr(month(t), locale))
format(io::IO, ::DatePart{'U'}, t, locale::DateLocale) = print(io, monthname(month(t), locale))
format(io::IO, ::DatePart{'e'}, t, locale::DateLocale) = print(io, dayabbr(dayofweek(t), locale))
format(io::IO, ::DatePart{'E'}, t, locale::DateLocale) = print(io, dayname(dayofweek(t), locale))

format(io::IO, delimiter::Delim, t) = print(io, delimiter.d)
format(io::IO, part::DatePart{'y'}, t) = print(io, last(string(year(t); pad = part.width), part.width))
format(io::IO, part::DatePart{'Y'}, t) = print(io, string(year(t); pad = part.width))
format(io::IO, part::DatePart{'m'}, t) = print(io, string(month(t); pad = part.width))
format(io::IO, part::DatePart{'d'}, t) = print(io, string(day(t); pad = part.width))
format(io::IO, part::DatePart{'H'}, t) = print(io, string(hour(t); pad = part.width))
format(io::IO, part::DatePart{'I'}, t) = print(io, string(mod1(hour(t), 12); pad = part.width))
format(io::IO, part::DatePart{'M'}, t) = print(io, string(minute(t); pad = part.width))
format(io::IO, part::DatePart{'S'}, t) = print(io, string(second(t); pad = part.width))
format(io::IO, ::DatePart{'p'}, t) = print(io, hour(t) < 12 ? "AM" : "PM")
format(io::IO, part::DatePart{'s'}, t) = print(io, rpad(rstrip(string(millisecond(t); pad = 3), '0'), part.width, '0'))
