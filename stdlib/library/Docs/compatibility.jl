# Private names of Julia's for docstrings, which packages rely on.

"A docstring in parts, as Julia passes it to `formatdoc`. Fourtrack keeps docstrings as strings, and makes none."
mutable struct DocStr
    text::SimpleVector
    object::Any
    data::Dict{Symbol,Any}
end

"`formatdoc(io, doc, part)` prints a part of a docstring."
formatdoc(io::IO, doc::DocStr, part) = print(io, part)
