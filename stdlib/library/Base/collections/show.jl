# The one-line form of containers.
#
# A container names its element type unless the elements spell it themselves (`[1, 2]`), or the container around it
# has named it. What is named is `implied` for the elements, which may then be shorter: `Bool[1, 0]`.

show(io::IO, x::Union{AbstractArray,AbstractDict,AbstractSet,Tuple,NamedTuple,Pair}) =
    show_container(io, x, implied_type(io))

# `show` stays the way in, since a program may have its own method for a container.
show_element(io::IO, x::Union{AbstractArray,AbstractDict,AbstractSet,Tuple,NamedTuple,Pair}, implied::Type) =
    show(implied === implied_type(io) ? io : IOContext(bare_stream(io),
        StreamProperty(:typeinfo, implied, stream_properties(io))), x)

implied_type(io::IO) = io isa IOContext ? get(io, :typeinfo, Any)::Type : Any

# The stream for the parts of a container, to which what is implied for the whole doesn't apply.
function inside(io::IO, x)
    inner = implied_type(io) === Any ? io : IOContext(io, :typeinfo => Any)
    return x isa Union{Tuple,NamedTuple,Pair} || isbitstype(eltype(x)) ? inner : showing(inner, x)
end

@primitive function is_evident(T::Type)
    (T === Int || T === Float64 || T === String || T === Char || T === Symbol) && return true
    isconcretetype(T) || return false
    T <: Array && return is_evident(eltype(T))
    T <: AbstractDict && return is_evident(keytype(T)) && is_evident(valtype(T))
    T <: Union{Tuple,NamedTuple,Pair} && return all(i -> is_evident(fieldtype(T, i)), 1:fieldcount(T))
    return isbitstype(T) && sizeof(T) == 0 || typeinfo_implicit(T)
end

# Whether each value of a type names that type when it is shown.
typeinfo_implicit(::Type) = false

is_implied(x, implied::Type) =
    implied <: Union{AbstractArray,AbstractSet,AbstractDict} && eltype(implied) === eltype(x) &&
        (isconcretetype(implied) || eltype(x) !== Any)

# Prints the element type if it is needed, and gives the type that is then implied for the elements.
function show_eltype(io::IO, x, implied::Type)
    if !is_implied(x, implied)
        !isempty(x) && is_evident(eltype(x)) && return Any
        show(io, eltype(x))
    end
    return eltype(x)
end

function show_circular(io::IO, x)
    depth = enclosing_depth(io, x)
    depth > 0 && printstyled(io, "#= circular reference @-", depth, " =#"; color = :yellow)
    return depth > 0
end

is_limited(io::IO) = io isa IOContext && get(io, :limit, false) === true

const LONGEST_LIMITED_LIST = 20

function show_items(io::IO, items, implied::Type)
    n = is_limited(io) ? length(items) : 0
    half = LONGEST_LIMITED_LIST >> 1
    i = 0
    for x in (items isa AbstractArray ? eachindex(items) : items)
        i += 1
        if n > LONGEST_LIMITED_LIST && half < i <= n - half
            i == n - half && print(io, "  …  ")
            continue
        end
        i > 1 && !(n > LONGEST_LIMITED_LIST && i == n - half + 1) && print(io, ", ")
        items isa AbstractArray ? show_at(io, items, implied, x) : show_element(io, x, implied)
    end
end

show_at(io::IO, a::AbstractArray, implied::Type, indices...) =
    isassigned(a, indices...) ? show_element(io, a[indices...], implied) : print(io, "#undef")

function show_container(io::IO, v::Union{AbstractVector,ValueIterator}, implied::Type)
    T = show_eltype(io, v, implied)
    print(io, '[')
    show_circular(io, v) || show_items(inside(io, v), v, T)
    print(io, ']')
end
show(io::IO, part::ValueIterator) = show_container(io, part, implied_type(io))

function show_container(io::IO, a::AbstractArray{<:Any,0}, ::Type)
    isassigned(a) || return print(io, typeof(a), '(', undef, ')')
    a isa BitArray && return print(io, "BitArray(", Int(a[]), ')')
    print(io, "fill(")
    show_at(inside(io, a), a, Any)
    print(io, ')')
end

function show_container(io::IO, a::AbstractArray{E,N}, implied::Type) where {E,N}
    isempty(a) && return a isa BitArray ? summary(io, a) : print(io, Array{E,N}, "(undef, ", join(size(a), ", "), ')')
    T = show_eltype(io, a, implied)
    print(io, '[')
    if !show_circular(io, a)
        previous = nothing
        for page in CartesianIndices(size(a)[3:end])
            previous === nothing || print(io, ';'^(2 + last_difference(page.I, previous.I)), ' ')
            show_page(inside(io, a), a, T, page.I)
            previous = page
        end
        size(a, N) == 1 && print(io, ';'^N)
    end
    print(io, ']')
end

last_difference(a::Tuple, b::Tuple) = last(a) != last(b) ? length(a) : last_difference(front(a), front(b))

function show_page(io::IO, a::AbstractArray, implied::Type, page::Tuple)
    for i in listed_indices(io, size(a, 1))
        i == 1 || print(io, "; ")
        i == 0 && (print(io, "… "); continue)
        for j in listed_indices(io, size(a, 2))
            j == 1 || print(io, ' ')
            j == 0 ? print(io, '…') : show_at(io, a, implied, i, j, page...)
        end
    end
end

# The rows or columns to show. 0 stands for those that are left out.
listed_indices(io::IO, n::Int) = is_limited(io) && n > 4 ? (1, 2, 0, n - 1, n) : 1:n

function show_container(io::IO, s::AbstractSet, implied::Type)
    isempty(s) && return print(io, s isa BitSet ? "BitSet([]" : implied === typeof(s) ? "Set(" : "$(typeof(s))(", ')')
    s isa BitSet && return print(io, "BitSet([", join(s, ", "), "])")
    s isa Set ? print(io, "Set(") : print(io, typeof(s), '(')
    T = show_eltype(io, s, implied)
    print(io, '[')
    show_circular(io, s) || show_items(inside(io, s), s, T)
    print(io, "])")
end
show_container(io::IO, keys::KeySet, implied::Type) = show_container(io, collect(keys), implied)

function show_container(io::IO, d::AbstractDict, implied::Type)
    is_plain = is_implied(d, implied) || (!isempty(d) && is_evident(eltype(d)))
    print(io, is_plain ? type_wrapper(typeof(d)) : typeof(d), '(')
    if !show_circular(io, d)
        inner = inside(io, d)
        for (i, entry) in enumerate(d)
            i > 1 && print(io, ", ")
            show_pair(inner, entry, eltype(d))
            is_limited(io) && i >= 10 && length(d) > i && (print(io, '…'); break)
        end
    end
    print(io, ')')
end

implied_field(implied::Type, x, i::Int) =
    implied isa DataType && x isa implied && implied !== Any && !isabstracttype(implied) ? fieldtype(implied, i) : Any

function show_container(io::IO, t::Tuple, implied::Type)
    inner = inside(io, t)
    shape = implied isa DataType && implied <: Tuple && is_open_tuple_type(implied) ? with_length(implied, length(t)) :
        implied
    print(io, '(')
    for i in eachindex(t)
        i > 1 && print(io, ", ")
        show_element(inner, t[i], implied_field(shape, t, i))
    end
    print(io, length(t) == 1 ? ",)" : ")")
end

function show_container(io::IO, nt::NamedTuple, implied::Type)
    isempty(nt) && return print(io, "NamedTuple()")
    if !has_exact_fields(nt) && implied !== typeof(nt)
        print(io, typeof(nt), '(')
        show_container(io, Tuple(nt), Any)
        return print(io, ')')
    end
    inner = inside(io, nt)
    print(io, '(')
    for (i, name) in enumerate(keys(nt))
        print(io, i > 1 ? ", " : "", isidentifier(name) ? name : "var$(repr(String(name)))", " = ")
        show_element(inner, nt[i], implied_field(implied, nt, i))
    end
    print(io, length(nt) == 1 ? ",)" : ")")
end

@primitive has_exact_fields(x) = all(i -> typeof(getfield(x, i)) === fieldtype(typeof(x), i), 1:nfields(x))

function show_container(io::IO, p::Pair, implied::Type)
    is_infix(p, implied) && return show_pair(inside(io, p), p, implied)
    show_default(inside(io, p), p)
end

is_infix(p::Pair, implied::Type) = implied === typeof(p) || has_exact_fields(p)

function show_pair(io::IO, p::Pair, implied::Type)
    show_side(io, p.first, implied_field(implied, p, 1))
    print(io, is_compact(io) ? "=>" : " => ")
    show_side(io, p.second, implied_field(implied, p, 2))
end

function show_side(io::IO, x, implied::Type)
    needs_parentheses =
        (x isa Pair && is_infix(x, implied)) || (x isa Function && is_named_function(x) && isoperator(nameof(x)))
    needs_parentheses && print(io, '(')
    show_element(io, x, implied)
    needs_parentheses && print(io, ')')
end

show(io::IO, ::UndefInitializer) = print(io, "UndefInitializer()")
show(io::IO, ::PlainText, ::UndefInitializer) =
    print(io, undef, is_compact(io) ? "" : ": array initializer with undefined values")

size_text(dims::Tuple) = isempty(dims) ? "0-dimensional" : length(dims) == 1 ? "$(dims[1])-element" : join(dims, '×')

function summary(io::IO, a::AbstractArray)
    print(io, size_text(size(a)), ' ')
    showarg(io, a, true)
end

"`Base.showarg(io, a, toplevel)` writes how `summary` names an array, alone or as the parent of a view."
function showarg(io::IO, a, toplevel)
    a isa AbstractArray && show_origin(io, a) || return print(io, toplevel ? "" : "::", typeof(a))
    toplevel && !(a isa ReinterpretArray{<:Any,<:Any,<:Any,<:Any,false}) && print(io, " with eltype ", eltype(a))
    return nothing
end

# A wrapper prints the call that makes it, which is easier to read than its type. Says whether `a` is one.
show_origin(::IO, a::AbstractArray) = false

function show_wrapped(io::IO, maker::String, wrapped::AbstractArray, arguments...)
    print(io, maker, '(')
    showarg(io, wrapped, false)
    for argument in arguments
        print(io, ", ", argument isa Slice ? ":" : argument)
    end
    print(io, ')')
    return true
end

show_origin(io::IO, a::ReshapedArray) = show_wrapped(io, "reshape", a.parent, size(a)...)

summary(io::IO, d::AbstractDict) = print(io, typeof(d), " with ", length(d), length(d) == 1 ? " entry" : " entries")
summary(io::IO, s::AbstractSet) = print(io, typeof(s), " with ", length(s), length(s) == 1 ? " element" : " elements")
summary(io::IO, part::Union{KeySet,ValueIterator}) = print(io, nameof(typeof(part)), " for a ", summary(part.dict))
