# Reading dates and times by a format.
#
# Each token has a method of `tryparsenext`, which gives what it read and the next index, or `nothing`. The text may
# end before the format does, and the parts that are left then take their defaults.

"The parts that the constructor of each type takes, in order. A program may add types."
const CONVERSION_TRANSLATIONS = IdDict{Type,Any}(
    Date => (Year, Month, Day),
    DateTime => (Year, Month, Day, Hour, Minute, Second, Millisecond, AMPM),
    Time => (Hour, Minute, Second, Millisecond, Microsecond, Nanosecond, AMPM),
)

"The value of each part that a text doesn't give."
const CONVERSION_DEFAULTS = IdDict{Type,Any}(
    Year => 1, Month => 1, Day => 1, DayOfWeekToken => 0, Hour => 0, Minute => 0, Second => 0,
    Millisecond => 0, Microsecond => 0, Nanosecond => 0, AMPM => TWENTYFOURHOUR,
)

Date(text::AbstractString, form::DateFormat = ISODateFormat) = parse(Date, text, form)
DateTime(text::AbstractString, form::DateFormat = ISODateTimeFormat) = parse(DateTime, text, form)
Time(text::AbstractString, form::DateFormat = ISOTimeFormat) = parse(Time, text, form)

Date(text::AbstractString, form::AbstractString; locale::Locale = ENGLISH) = Date(text, DateFormat(form, locale))
DateTime(text::AbstractString, form::AbstractString; locale::Locale = ENGLISH) =
    DateTime(text, DateFormat(form, locale))
Time(text::AbstractString, form::AbstractString; locale::Locale = ENGLISH) = Time(text, DateFormat(form, locale))

function parse(::Type{T}, text::AbstractString, form::DateFormat = default_format(T)) where {T<:TimeType}
    is_iso = T === DateTime && form isa typeof(ISODateTimeFormat)
    if isempty(text)
        throw(ArgumentError("Cannot parse an empty string as a " * (is_iso ? "DateTime" : "Date or Time")))
    end
    found = read_parts(no_parts(T), text, form, is_iso)
    found isa ArgumentError && throw(is_iso ? ArgumentError("Invalid DateTime string") : found)
    return T(constructor_arguments(T, found)...)::T
end

function tryparse(::Type{T}, text::AbstractString, form::DateFormat = default_format(T)) where {T<:TimeType}
    isempty(text) && return nothing
    found = read_parts(no_parts(T), text, form, false)
    found isa ArgumentError && return nothing
    arguments = constructor_arguments(T, found)
    return validargs(T, arguments...) === nothing ? T(arguments...)::T : nothing
end

"`Dates.parse_components(text, format)` is a vector of the periods that the text gives."
function parse_components(text::AbstractString, form::DateFormat)
    found = read_parts(FoundParts(), text, form, false)
    found isa ArgumentError && throw(found)
    return Any[part <: Period ? part(x) : x for (part, x) in found if part !== DayOfWeekToken]
end

# The parts that have been read. For the built-in types they are a tuple in the order of `NUMBERED_PARTS`, which needs
# no allocation and no look-up. For other types they are a list.
const FoundParts = Vector{Pair{Type,Any}}
const NumberedParts = NTuple{10,Int64}
const NUMBERED_PARTS = (Year, Month, Day, Hour, Minute, Second, Millisecond, Microsecond, Nanosecond, AMPM)

no_parts(::Type) = FoundParts()
no_parts(::Type{<:Union{Date,DateTime,Time}}) = (1, 1, 1, 0, 0, 0, 0, 0, 0, Int64(TWENTYFOURHOUR))

# Adds what the text gives for each code, or gives the error to report. `is_iso` refuses more digits than ISO 8601 has.
read_parts(found, text::AbstractString, form::DateFormat, is_iso::Bool) =
    read_tokens(found, text, firstindex(text), lastindex(text), form.tokens, form.locale, is_iso)

function read_tokens(found, text::AbstractString, i::Int, stop::Int, tokens::Tuple, locale::DateLocale, is_iso::Bool)
    i > stop && return found
    token = tokens[1]
    result = tryparsenext(token, text, i, stop, locale)
    (result === nothing || is_iso && result[2] - i > iso_width(token)) && return unexpected_text(token, i)
    return read_tokens(with_part(found, token, result[1]), text, result[2], stop, Base.tail(tokens), locale, is_iso)
end
read_tokens(found, ::AbstractString, i::Int, stop::Int, ::Tuple{}, ::DateLocale, ::Bool) =
    i > stop ? found : ArgumentError("Found extra characters at the end of date time string")

@noinline unexpected_text(token::AbstractDateToken, i::Int) =
    ArgumentError("Unable to parse date time. Expected directive $token at char $i")

with_part(found, ::AbstractDateToken, _) = found
with_part(found::FoundParts, token::DatePart, x) = push!(found, Pair{Type,Any}(part_of(token), x))
function with_part(found::NumberedParts, token::DatePart, x)
    index = part_index(token)
    return index === nothing ? found : Base.setindex(found, Int64(x), index)
end

part_index(token::DatePart) = findfirst(==(part_of(token)), NUMBERED_PARTS)
part_index(::Union{DatePart{'y'},DatePart{'Y'}}) = 1
part_index(::Union{DatePart{'m'},DatePart{'u'},DatePart{'U'}}) = 2
part_index(::DatePart{'d'}) = 3
part_index(::Union{DatePart{'H'},DatePart{'I'}}) = 4
part_index(::DatePart{'M'}) = 5
part_index(::DatePart{'S'}) = 6
part_index(::DatePart{'s'}) = 7

part_of(::DatePart{letter}) where {letter} = CONVERSION_SPECIFIERS[letter]

iso_width(token::AbstractDateToken) = token isa DatePart{'y'} ? typemax(Int) : token isa DatePart{'s'} ? 3 : 2

constructor_arguments(::Type{Date}, n::NumberedParts) = (n[1], n[2], n[3])
constructor_arguments(::Type{DateTime}, n::NumberedParts) = (n[1], n[2], n[3], n[4], n[5], n[6], n[7], AMPM(n[10]))
constructor_arguments(::Type{Time}, n::NumberedParts) = (n[4], n[5], n[6], n[7], n[8], n[9], AMPM(n[10]))

function constructor_arguments(T::Type, found::FoundParts)
    arguments = Any[]
    for part in CONVERSION_TRANSLATIONS[T]
        index = findlast(entry -> entry.first === part, found)
        push!(arguments, index === nothing ? CONVERSION_DEFAULTS[part] : found[index].second)
    end
    return arguments
end

# A greatest width of 0 sets no limit.
min_width(part::DatePart) = part.fixed ? part.width : 1
max_width(part::DatePart) = part.fixed ? part.width : 0

const NumberPart = Union{DatePart{'m'},DatePart{'d'},DatePart{'H'},DatePart{'I'},DatePart{'M'},DatePart{'S'}}

tryparsenext(token::AbstractDateToken, text, i, stop, ::DateLocale) = tryparsenext(token, text, i, stop)
tryparsenext(part::NumberPart, text, i, stop) = tryparsenext_base10(text, i, stop, min_width(part), max_width(part))

function tryparsenext(part::Union{DatePart{'y'},DatePart{'Y'}}, text, i, stop)
    start = text[i] == '-' || text[i] == '+' ? nextind(text, i) : i
    result = tryparsenext_base10(text, start, stop, min_width(part), max_width(part))
    return result === nothing ? nothing : (text[i] == '-' ? -result[1] : result[1], result[2])
end

function tryparsenext(part::DatePart{'s'}, text, i, stop)
    result = tryparsenext_base10(text, i, stop, min_width(part), max_width(part))
    result === nothing && return nothing
    n, next = result
    for _ in 4:next-i
        iszero(rem(n, 10)) || return nothing
        n = div(n, 10)
    end
    return n * 10^max(3 - (next - i), 0), next
end

function tryparsenext(::DatePart{'p'}, text, i, stop)
    next = nextind(text, i)
    next <= stop && lowercase(text[next]) == 'm' || return nothing
    letter = lowercase(text[i])
    return letter == 'a' || letter == 'p' ? (letter == 'a' ? AM : PM, nextind(text, next)) : nothing
end

tryparsenext(part::DatePart{'u'}, text, i, stop, locale::DateLocale) =
    read_name(monthabbr_to_value, part, text, i, stop, locale)
tryparsenext(part::DatePart{'U'}, text, i, stop, locale::DateLocale) =
    read_name(monthname_to_value, part, text, i, stop, locale)
tryparsenext(part::DatePart{'e'}, text, i, stop, locale::DateLocale) =
    read_name(dayabbr_to_value, part, text, i, stop, locale)
tryparsenext(part::DatePart{'E'}, text, i, stop, locale::DateLocale) =
    read_name(dayname_to_value, part, text, i, stop, locale)

function tryparsenext(delimiter::Delim, text, i, stop)
    for c in delimiter.d
        i <= stop && text[i] == c || return nothing
        i = nextind(text, i)
    end
    return true, i
end

function tryparsenext_base10(text::AbstractString, i::Int, stop::Int, least::Int = 1, most::Int = 0)
    n, count = 0, 0
    while i <= stop && (most == 0 || count < most) && isdigit(text[i])
        digit = text[i] - '0'
        n > div(typemax(Int64) - digit, 10) && return nothing
        n = 10 * n + digit
        count += 1
        i = nextind(text, i)
    end
    return count < least ? nothing : (n, i)
end

function read_name(number_of, part::DatePart, text::AbstractString, start::Int, stop::Int, locale::DateLocale)
    i, count = start, 0
    while i <= stop && (!part.fixed || count < part.width) && isletter(text[i])
        count += 1
        i = nextind(text, i)
    end
    number = count == 0 ? 0 : number_of(SubString(text, start, prevind(text, i)), locale)
    return number == 0 ? nothing : (number, i)
end
