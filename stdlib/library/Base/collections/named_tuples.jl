# Named tuples, and the collection of keyword arguments into them.

export @NamedTuple, @Kwargs

@primitive begin
    (::Type{NamedTuple})() = (;)
    (::Type{Tuple})(nt::NamedTuple) = field_values(nt, keys(nt))
    keys(::NamedTuple{names}) where {names} = names
    values(nt::NamedTuple) = Tuple(nt)
    length(nt::NamedTuple) = nfields(nt)
    isempty(nt::NamedTuple) = eq_int(nfields(nt), 0)
    firstindex(::NamedTuple) = 1
    lastindex(nt::NamedTuple) = nfields(nt)
    getindex(nt::NamedTuple, key::Union{Int,Symbol}) = getfield(nt, key)
    getindex(nt::NamedTuple, names::Tuple{Vararg{Symbol}}) =
        declared_as(named_tuple(names, field_values(nt, names)), nt)
    getindex(nt::NamedTuple, ::Colon) = nt
    haskey(nt::NamedTuple, key::Union{Int,Symbol}) = isdefined(nt, key)
    get(nt::NamedTuple, key::Union{Int,Symbol}, default) = isdefined(nt, key) ? getfield(nt, key) : default
    iterate(nt::NamedTuple, i::Int = 1) = nfields(nt) < i ? nothing : (getfield(nt, i), i + 1)
    merge(nt::NamedTuple) = nt
    merge(a::NamedTuple, b::NamedTuple) = declared_as(merge_named(a, b), b, a)
    tail(nt::NamedTuple) = named_tuple(tail(keys(nt)), tail(Tuple(nt)))
    front(nt::NamedTuple) = named_tuple(front(keys(nt)), front(Tuple(nt)))
    reverse(nt::NamedTuple) = named_tuple(reverse(keys(nt)), reverse(Tuple(nt)))
    setindex(nt::NamedTuple, x, name::Symbol) = merge(nt, named_tuple((name,), (x,)))
    empty(::NamedTuple) = (;)
end

# Gives each field the type that it has in the first of the models that has it, which may be wider than its value's.
function declared_as(nt::NamedTuple, models::NamedTuple...)
    all_concrete(models) && return nt
    types = map(name -> fieldtype(typeof(models[findfirst(model -> haskey(model, name), models)]), name), keys(nt))
    return NamedTuple{keys(nt),Tuple{types...}}(Tuple(nt))
end

all_concrete(::Tuple{}) = true
all_concrete(models::Tuple) = isconcretetype(field_types(models[1])) && all_concrete(tuple_tail(models))
field_types(::NamedTuple{names,T}) where {names,T} = T

field_values(x, ::Tuple{}) = ()
field_values(x, names::Tuple) = (getfield(x, names[1]), field_values(x, tuple_tail(names))...)

(::Type{NamedTuple})(itr) = keywords_of(itr)
(::Type{NamedTuple{names}})(itr) where {names} = named_tuple(names, Tuple(itr))
(::Type{NamedTuple{names}})(nt::NamedTuple) where {names} = nt[names]
(::Type{NamedTuple{names,T}})(itr) where {names,T} = NamedTuple{names,T}(leading_items(T, itr))
function (::Type{NamedTuple{names,T}})(t::Tuple) where {names,T}
    nfields(t) == nfields(names) || throw(ArgumentError("a named tuple with the names $names needs a value for each"))
    # A field can be declared as `Type{T}`, which no item of a tuple can.
    fields = t isa T ? t : converted_items(T, t, Val(1))
    return new_struct(NamedTuple{names,T}, fields...)
end
(::Type{NamedTuple{names,T}})(nt::NamedTuple) where {names,T} = NamedTuple{names,T}(field_values(nt, names))

convert(::Type{NamedTuple{names,T}}, nt::NamedTuple{names}) where {names,T} =
    nt isa NamedTuple{names,T} ? nt : NamedTuple{names,T}(nt)
convert(::Type{NamedTuple{names,T}}, t::Tuple) where {names,T} = NamedTuple{names,T}(t)

nextind(::NamedTuple, i::Integer) = Int(i) + 1
prevind(::NamedTuple, i::Integer) = Int(i) - 1
getindex(nt::NamedTuple, names::AbstractVector{Symbol}) = nt[Tuple(names)]
get(f::Callable, nt::NamedTuple, key::Union{Int,Symbol}) = haskey(nt, key) ? nt[key] : f()
eltype(::Type{NamedTuple{names,T}}) where {names,T} = eltype(T)
keytype(::Union{NamedTuple,Type{<:NamedTuple}}) = Symbol
valtype(nt::Union{NamedTuple,Type{<:NamedTuple}}) = eltype(nt)

merge(nt::NamedTuple, itr) = merge(nt, keywords_of(itr))
merge(a::NamedTuple, b, c, others...) = merge(merge(a, b), c, others...)

map(f, nt::NamedTuple) = named_tuple(keys(nt), map(f, Tuple(nt)))

function map(f, nt::NamedTuple, others::NamedTuple...)
    for other in others
        keys(other) === keys(nt) || throw(ArgumentError("Named tuple names do not match."))
    end
    return named_tuple(keys(nt), map(f, Tuple(nt), map(Tuple, others)...))
end

filter(f, nt::NamedTuple) = nt[filter(name -> f(nt[name]), keys(nt))]
delete(nt::NamedTuple, name::Symbol) = structdiff(nt, NamedTuple{(name,)})

"The fields of `a` whose names `b` lacks."
@primitive structdiff(a::NamedTuple, ::Union{NamedTuple{names},Type{<:NamedTuple{names}}}) where {names} =
    a[filter(!in(names), keys(a))]

==(a::NamedTuple, b::NamedTuple) = keys(a) === keys(b) && Tuple(a) == Tuple(b)
isequal(a::NamedTuple, b::NamedTuple) = keys(a) === keys(b) && isequal(Tuple(a), Tuple(b))
isless(a::NamedTuple{names}, b::NamedTuple{names}) where {names} = isless(Tuple(a), Tuple(b))
<(a::NamedTuple{names}, b::NamedTuple{names}) where {names} = Tuple(a) < Tuple(b)
hash(nt::NamedTuple, h::UInt) = hash(Tuple(nt), hash(keys(nt), h))

# The keywords that `f(; x...)` passes.
keywords_of(nt::NamedTuple) = nt
keywords_of(kw::Pairs{Symbol,<:Any,Nothing}) = values(kw)

function keywords_of(itr)
    keywords = (;)
    for (name, value) in itr
        keywords = setindex(keywords, value, name::Symbol)
    end
    return keywords
end

"""
    @NamedTuple{name::Type, ...}

The type of named tuples with these fields. A field without a type takes anything.
"""
macro NamedTuple(fields)
    listed = fields isa Expr && (fields.head === :braces || fields.head === :block)
    listed || throw(ArgumentError("@NamedTuple expects {...} or begin...end"))
    names, types = Expr(:tuple), Expr(:curly, :Tuple)
    for field in fields.args
        field isa LineNumberNode && continue
        typed = field isa Expr && field.head === :(::) && length(field.args) == 2
        name = typed ? field.args[1] : field
        name isa Symbol || throw(ArgumentError("@NamedTuple expects `name` or `name::Type`, got `$field`"))
        push!(names.args, QuoteNode(name))
        push!(types.args, typed ? esc(field.args[2]) : :Any)
    end
    return Expr(:curly, :NamedTuple, names, types)
end

"`@Kwargs{name::Type, ...}` is the type of the keywords that a parameter `kw...` collects."
macro Kwargs(fields)
    return esc(Expr(:call, keywords_type, Expr(:macrocall, GlobalRef(Base, Symbol("@NamedTuple")), __source__, fields)))
end

keywords_type(T::Type{<:NamedTuple}) = Pairs{Symbol,eltype(T),Nothing,T}
