# Graphemes, normal forms and categories.

export graphemes, isequal_normalized

"`graphemes(s)` lists what a reader sees as single characters. `graphemes(s, m:n)` is the substring with those."
graphemes(s::AbstractString) = byte_views(utf8(s), text_graphemes(Vector{Int}, utf8(s)))
function graphemes(s::AbstractString, range::AbstractUnitRange{<:Integer})
    parts = graphemes(s)
    start = sum(ncodeunits, parts[1:first(range)-1]; init = 0)
    return byte_view(utf8(s), start + 1, start + sum(ncodeunits, parts[range]; init = 0))
end

"""
    Unicode.normalize(s, form)
    Unicode.normalize(s; decompose = false, compat = false, casefold = false, stripmark = false,
                      stripcc = false, newline2lf = false, newline2ls = false, newline2ps = false)

A string in the normal form `:NFC`, `:NFD`, `:NFKC` or `:NFKD`. Keywords may fold its case and drop its accents or
its control characters, and turn its line endings into line feeds, line separators or paragraph separators.
"""
function normalize(s::AbstractString, form::Symbol)
    number = findfirst(==(form), (:NFD, :NFC, :NFKD, :NFKC))
    number === nothing && throw(ArgumentError(":$form is not one of :NFC, :NFD, :NFKC, :NFKD"))
    return text_normalize(utf8(s), number - 1)
end
function normalize(s::AbstractString; decompose::Bool = false, compose::Bool = true, compat::Bool = false,
                   casefold::Bool = false, stripmark::Bool = false, stripcc::Bool = false,
                   newline2lf::Bool = false, newline2ls::Bool = false, newline2ps::Bool = false)
    newline2lf + newline2ls + newline2ps <= 1 || throw(ArgumentError("only one newline conversion may be given"))
    text = normalize(s, compat ? :NFKD : :NFD)
    newline = newline2lf ? '\n' : newline2ls ? '\u2028' : newline2ps ? '\u2029' : nothing
    if stripcc
        text = replace(text, r"\r\n|[\n-\r\x85]" => something(newline, ' '), '\t' => ' ', iscntrl => "")
    elseif newline !== nothing
        text = replace(text, r"\r\n|[\n\r\x85]" => newline)
    end
    stripmark && (text = filter(c -> category_abbrev(c)[1] != 'M', text))
    casefold && (text = text_fold(text))
    return compose && !decompose ? normalize(text, :NFC) : text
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
isassigned(c::Union{Char,Integer}) = !(category_abbrev(Char(c)) in ("Cn", "Cs"))
