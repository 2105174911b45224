# What a session holds: its variables, and the docstrings that it can search.

export varinfo, apropos

# What `varinfo` gives: a name, a size and a summary in each row.
struct VariableTable
    rows::Vector{NTuple{3,String}}
end

"""
`varinfo([m], [pattern]; all = false, imported = false, sortby = :name)` is a table of the globals of a module, with the
memory that each takes. `sortby` may also be `:size` or `:summary`.
"""
function varinfo(m::Module = Main, pattern::Regex = r""; all::Bool = false, imported::Bool = false, sortby::Symbol = :name)
    sortby in (:name, :size, :summary) || throw(ArgumentError("`sortby` must be :name, :size or :summary, not :$sortby"))
    is_listed(name) = isdefined(m, name) && occursin(pattern, String(name)) && !startswith(String(name), '#')
    facts = map(filter(is_listed, names(m; all, imported))) do name
        value = getglobal(m, name)
        (name = String(name), size = value isa Module ? -1 : summarysize(value), summary = summary(value))
    end
    sort!(facts; by = row -> row[sortby], rev = sortby === :size)
    return VariableTable([(row.name, row.size < 0 ? "" : format_bytes(row.size), row.summary) for row in facts])
end

varinfo(pattern::Regex; options...) = varinfo(Main, pattern; options...)

function Base.show(io::IO, table::VariableTable)
    heading = ("name", "size", "summary")
    widths = ntuple(column -> maximum(row -> textwidth(row[column]), [heading; table.rows]), 3)
    rule = map(width -> '–'^width, widths)
    lines = ("  $(rpad(name, widths[1])) $(lpad(size, widths[2])) $text" for (name, size, text) in [heading; rule; table.rows])
    join(io, lines, '\n')
    return nothing
end

"`apropos([io], text)` prints the names whose docstrings have a text, in any case, or match a regular expression."
apropos(io::IO, text::AbstractString) = print_documented(io, doc -> occursin(lowercase(text), lowercase(doc)))
apropos(io::IO, pattern::Regex) = print_documented(io, doc -> occursin(pattern, doc))
apropos(text::Union{AbstractString,Regex}) = apropos(stdout, text)

function print_documented(io::IO, is_wanted)
    is_shown(m, name) = ispublic(m, name) || ispublic(Base, name)
    found = String["$m.$name" for (m, name, doc) in library_docstrings() if is_wanted(doc) && is_shown(m, name)]
    for m in unique([Main; module_usings(Main)]), (binding, doc) in Docs.meta(m)
        is_wanted(doc) && push!(found, "$m.$(binding.var)")
    end
    foreach(name -> println(io, name), unique!(sort!(found)))
end
