# Graphemes, normal forms and categories.

export graphemes, isequal_normalized

"`graphemes(s)` lists what a reader sees as single characters. `graphemes(s, m:n)` is the substring with those."
graphemes(s::AbstractString) = byte_views(utf8(s), grapheme_bounds(s))
function graphemes(s::AbstractString, range::AbstractUnitRange{<:Integer})
    first(range) > 0 || throw(ArgumentError("the first grapheme has the number 1, not $(first(range))"))
    isempty(range) && return byte_view(utf8(s), 1, 0)
    bounds = grapheme_bounds(s)
    2last(range) <= length(bounds) || throw(BoundsError(s, range))
    return byte_view(utf8(s), bounds[2first(range)-1], bounds[2last(range)])
end

# The first and the last byte of each.
grapheme_bounds(s::AbstractString) = text_graphemes(Vector{Int}, utf8(s))

"""
    Unicode.normalize(s, form)
    Unicode.normalize(s; decompose, compat, casefold, stripmark, stripcc, stripignore, lump, rejectna,
                      newline2lf, newline2ls, newline2ps, chartransform)

A string in the normal form `:NFC`, `:NFD`, `:NFKC` or `:NFKD`. Keywords may fold its case; drop its accents, its
control characters or what is invisible; `lump` look-alikes into ASCII; refuse what Unicode has not assigned; turn its
line endings into line feeds, line separators or paragraph separators; and pass each code point through a function.
"""
function normalize(s::AbstractString, form::Symbol)
    number = findfirst(==(form), (:NFD, :NFC, :NFKD, :NFKC))
    number === nothing && throw(ArgumentError(":$form is not one of :NFC, :NFD, :NFKC, :NFKD"))
    return text_normalize(utf8(s), number - 1)
end
function normalize(s::AbstractString; decompose::Bool = false, compose::Bool = true, compat::Bool = false,
                   stable::Bool = false, casefold::Bool = false, stripmark::Bool = false, stripcc::Bool = false,
                   stripignore::Bool = false, lump::Bool = false, rejectna::Bool = false, newline2lf::Bool = false,
                   newline2ls::Bool = false, newline2ps::Bool = false, chartransform = identity)
    newline2lf + newline2ls + newline2ps <= 1 || throw(ArgumentError("only one newline conversion may be given"))
    if (compat || stripmark) && !(compose || decompose)
        throw(ArgumentError("`compat` and `stripmark` need `compose` or `decompose`"))
    end
    rejectna && !all(isassigned, s) && error("the string has a code point that Unicode has not assigned")
    text = chartransform === identity ? s : map(c -> Char(chartransform(codepoint(c))), s)
    (compose || decompose) && (text = normalize(text, compat ? :NFKD : :NFD))
    stripignore && (text = replace(text, r"(?!\p{Cn})\p{Default_Ignorable_Code_Point}" => ""))
    lump && (text = map(lumped, text))
    newline = newline2lf ? '\n' : newline2ls ? '\u2028' : newline2ps ? '\u2029' : nothing
    if stripcc
        text = replace(text, r"\r\n|[\n-\r\x85]" => something(newline, ' '), '\t' => ' ', iscntrl => "")
    elseif newline !== nothing
        text = replace(text, r"\r\n|[\n\r\x85]" => newline)
    end
    stripmark && (text = filter(c -> category_abbrev(c)[1] != 'M', text))
    casefold && (text = text_fold(utf8(text)))
    return compose && !decompose ? normalize(text, :NFC) : String(text)
end

const LOOK_ALIKES = ("ʼˈ‘’" => '\'', "˄ˆ‸⌃" => '^', "ˋ" => '`', "ˍ" => '_', "‹\u2329\u3008" => '<',
                     "›\u232a\u3009" => '>', "⁄∕" => '/', "−" => '-', "∖" => '\\', "∣" => '|', "∶" => ':', "∼" => '~')

function lumped(c::Char)
    for (others, plain) in LOOK_ALIKES
        c in others && return plain
    end
    category = category_abbrev(c)
    return category == "Zs" ? ' ' : category == "Pd" ? '-' : category == "Pc" ? '_' : c
end

"`Unicode.julia_chartransform(c)` is the character or the code point that Julia's parser takes `c` for in a name."
function julia_chartransform(c::Union{Char,Integer})
    place = findfirst(==(Char(c)), ('\u025b', '\u00b5', '\u00b7', '\u0387', '\u2212', '\u210f'))
    return place === nothing ? c : oftype(c, ('\u03b5', '\u03bc', '\u22c5', '\u22c5', '-', '\u0127')[place])
end

"`isequal_normalized(a, b; casefold, stripmark)` says whether two strings have the same normal form."
function isequal_normalized(a::AbstractString, b::AbstractString; options...)
    return normalize(a; options...) == normalize(b; options...)
end

"`Unicode.category_abbrev(c)` is the general category of a character, such as `\"Lu\"`."
category_abbrev(c::Char) = char_category(c)[1:2]

"`Unicode.category_string(c)` is the general category of a character, such as `\"Letter, uppercase\"`."
category_string(c::Char) = char_category(c)[5:end]

"`Unicode.isassigned(c)` says whether Unicode gives a character or a code point a meaning."
isassigned(c::Char) = !(category_abbrev(c) in ("Cn", "Cs"))
isassigned(code::Integer) = isvalid(Char, code) && isassigned(Char(code))
