# Formatted output in the manner of C.

export @printf, @sprintf

"`Format(text)` is a checked format string, for `Printf.format`."
struct Format
    text::String
    # The letter of the conversion that takes each argument, or `*`, or `S` for `%#s`.
    letters::String
    Format(text::AbstractString) = new(String(text), format_letters(String(text)))
end

"`Printf.format([io,] format, args...)` writes the arguments by a `Format`. Without a stream, it gives the text."
format(io::IO, form::Format, args...) = print(io, format(form, args...))
function format(form::Format, args...)
    needed = ncodeunits(form.letters)
    needed == length(args) || throw(ArgumentError("the format takes $needed arguments, but got $(length(args))"))
    args isa Tuple{Vararg{BitReal}} && return format_text(form.text, args...)
    any(x -> x isa Union{BigFloat,Ref}, args) && return format_one_by_one(form, args)
    return format_text(form.text, all_prepared(form.letters, 1, args)...)
end

all_prepared(::String, ::Int, ::Tuple{}) = ()
function all_prepared(letters::String, i::Int, args::Tuple)
    return (prepared(letters[i], args[1]), all_prepared(letters, i + 1, Base.tail(args))...)
end

# What the kernel can format in place of `x`.
prepared(::Char, x::BitReal) = x
function prepared(letter::Char, x::Union{String,SubString{String},Char})
    letter == 'S' && return x isa Char ? x : repr(x)
    return letter == 's' || letter == 'c' ? x : throw_not_real(letter, x)
end
function prepared(letter::Char, x)
    letter == 'S' && return x isa Union{Symbol,AbstractString} ? repr(x) : String(string(x))
    letter == 's' && return String(string(x))
    letter == 'p' && return UInt(x)
    letter == 'c' && return x isa Integer ? Char(x) : first(x)
    x isa Real || throw_not_real(letter, x)
    x isa Integer && letter in "diuxXo" && return string(x; base = letter == 'o' ? 8 : letter in "xX" ? 16 : 10)
    return Float64(x)
end

function throw_not_real(letter::Char, x)
    throw(ArgumentError("`%$letter` needs a real number, not a value of type $(typeof(x))"))
end

literal_format(text) = text isa String ? Format(text) : throw(ArgumentError("the format must be a string literal"))

"`Printf.format\"...\"` is a `Format`."
macro format_str(text)
    return Format(text)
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
