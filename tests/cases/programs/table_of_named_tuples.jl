struct Table{names,T<:Tuple} <: AbstractVector{NamedTuple{names}}
    columns::NamedTuple{names,T}
end
Table(; columns...) = Table(values(columns))
Table(rows::AbstractVector{<:NamedTuple{names}}) where {names} = Table(NamedTuple{names}(map(n -> getproperty.(rows, n), names)))
columns(t::Table) = getfield(t, :columns)
Base.size(t::Table) = size(first(columns(t)))
Base.getindex(t::Table, i::Int) = map(column -> column[i], columns(t))
Base.getindex(t::Table, picks::AbstractVector) = Table(map(column -> column[picks], columns(t)))
Base.getproperty(t::Table, name::Symbol) = columns(t)[name]
Base.propertynames(::Table{names}) where {names} = names

function Base.show(io::IO, ::MIME"text/plain", t::Table)
    cells = [[string(name); string.(column)] for (name, column) in pairs(columns(t))]
    widths = maximum.(textwidth, cells)
    for row in 0:length(t)
        pads = (eltype(c) <: Number ? lpad : rpad for c in columns(t))
        print(io, row == 0 ? "" : "\n", join((pad(c[row+1], w) for (pad, c, w) in zip(pads, cells, widths)), " │ "))
    end
end

columnize(x::QuoteNode) = :(row.$(x.value))
columnize(x::Expr) = Expr(x.head, map(columnize, x.args)...)
columnize(x) = x
macro where(t, condition)
    esc(:($t[[$(columnize(condition)) for row in $t]]))
end
macro transform(t, assignments...)
    fields = [Expr(:kw, a.args[1], columnize(a.args[2])) for a in assignments]
    esc(:(Table([(; row..., $(fields...)) for row in $t])))
end
function summarize(t, key; reducers...)
    groups = sort(unique(getproperty(t, key)))
    Table(map(groups) do g
        part = t[getproperty(t, key) .== g]
        merge((; key => g), map(f -> f(part), NamedTuple(reducers)))
    end)
end

staff = Table(name = ["Ada", "Björn", "Chen", "Dee"], team = [:core, :web, :core, :web], pay = [120, 95, 101, 88], years = [7, 2, missing, 4])
cutoff = 90
display(@where staff :pay > cutoff && :name != "Chen")
raised = @transform staff pay = round(Int, :pay * 1.05) senior = coalesce(:years, 0) >= 4
display(raised)
display(summarize(raised, :team; n = length, top = t -> maximum(t.pay), years = t -> sum(skipmissing(t.years))))
println(staff[end], " ", Base.structdiff(staff[1], NamedTuple{(:pay, :years)}), " ", staff[2][(:name, :pay)], " ", sortperm(staff; by = r -> -r.pay))
