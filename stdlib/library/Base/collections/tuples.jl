# Tuples. Short ones are taken apart by recursion, so that the compiler knows the type of each item.

export NTuple, ntuple

"A tuple of `N` items of type `T`."
const NTuple{N,T} = Tuple{Vararg{T,N}}

# Beyond this length a loop is cheaper than a specialization for each tail.
const LONGEST_UNROLLED_TUPLE = 32

const Single = Tuple{Any}
const Double = Tuple{Any,Any}

@primitive begin
    length(t::Tuple) = nfields(t)
    getindex(t::Tuple, i::Int) = getfield(t, i)
    getindex(t::Tuple, i::Integer) = getfield(t, index_number(i))
    getindex(t::Tuple, ::Colon) = t
    setproperty!(t::Tuple, i::Int, x) = setfield!(t, i, x)
    firstindex(::Tuple) = 1
    lastindex(t::Tuple) = nfields(t)
    keys(t::Tuple) = OneTo(nfields(t))
    eachindex(t::Tuple) = OneTo(nfields(t))
    axes(t::Tuple) = (OneTo(nfields(t)),)
    isempty(t::Tuple) = eq_int(nfields(t), 0)
    iterate(t::Tuple) = eq_int(nfields(t), 0) ? nothing : (getfield(t, 1), 2)
    iterate(t::Tuple, i::Int) = lt_int(nfields(t), i) ? nothing : (getfield(t, i), add_int(i, 1))
    first(t::Tuple) = getfield(t, 1)
    first(::Tuple{}) = throw(ArgumentError("tuple must be non-empty"))
    last(t::Tuple) = getfield(t, nfields(t))

    "All but the first item of a tuple."
    tail(t::Tuple) = tuple_tail(t)
    tail(::Tuple{}) = throw(ArgumentError("Cannot call tail on an empty tuple."))

    "All but the last item of a tuple."
    front(t::Tuple) = is_long(t) ? t[1:end-1] : (t[1], front(tuple_tail(t))...)
    front(::Single) = ()
    front(::Tuple{}) = throw(ArgumentError("Cannot call front on an empty tuple."))

    reverse(t::Tuple) = is_long(t) ? t[end:-1:1] : (reverse(tuple_tail(t))..., t[1])
    reverse(::Tuple{}) = ()
end

is_long(t::Tuple) = nfields(t) > LONGEST_UNROLLED_TUPLE

function without_first(t::Tuple, n::Int)
    n < 1 && return t
    n == 1 && return tuple_tail(t)
    n == 2 && return tuple_tail(tuple_tail(t))
    return t[n+1:end]
end

getindex(t::Tuple, picks::AbstractVector) = picked_items(t, resolve_index(picks, OneTo(length(t)), t))

function picked_items(t::Tuple, picks::AbstractVector)
    items = Any[]
    for i in picks
        push!(items, t[i])
    end
    return (items...,)
end

# With a constant range, inference knows the type of a short part.
function getindex(t::Tuple, picks::UnitRange{Int})
    i, n = first(picks), length(picks)
    n == 0 && return ()
    1 <= i && last(picks) <= length(t) || throw(BoundsError(t, (picks,)))
    n == 1 && return (t[i],)
    n == 2 && return (t[i], t[i+1])
    n == 3 && return (t[i], t[i+1], t[i+2])
    return n == 4 ? (t[i], t[i+1], t[i+2], t[i+3]) : picked_items(t, picks)
end

eachindex(t::Tuple, others::Tuple...) = OneTo(max(length(t), map(length, others)...))
size(t::Tuple, d::Integer) = d == 1 ? length(t) : throw(ArgumentError("invalid tuple dimension $d"))
get(t::Tuple, i::Integer, default) = 1 <= i <= length(t) ? t[i] : default
get(f::Callable, t::Tuple, i::Integer) = 1 <= i <= length(t) ? t[i] : f()
keytype(::Union{Tuple,Type{<:Tuple}}) = Int
valtype(t::Union{Tuple,Type{<:Tuple}}) = eltype(t)

"A copy of a tuple with another item at index `i`."
function setindex(t::Tuple, x, i::Integer)
    1 <= i <= length(t) || throw(BoundsError(t, i))
    return replaced_item(t, x, i)
end

replaced_item(t::Tuple, x, i::Integer) = (i == 1 ? x : t[1], replaced_item(tuple_tail(t), x, i - 1)...)
replaced_item(::Tuple{}, x, ::Integer) = ()

"""
The tuple `(f(1), ..., f(n))`.

Example:

    ntuple(i -> i^2, 3)  # => (1, 4, 9)
"""
function ntuple(f, n::Integer)
    n == 0 && return ()
    n == 1 && return (f(1),)
    n == 2 && return (f(1), f(2))
    n == 3 && return (f(1), f(2), f(3))
    n == 4 && return (f(1), f(2), f(3), f(4))
    return Tuple(Generator(f, 1:checked_count(n)))
end
ntuple(f, ::Val{N}) where {N} =
    4 < (N::Integer) <= LONGEST_UNROLLED_TUPLE ? (ntuple(f, Val(N - 1))..., f(N)) : ntuple(f, N)

(::Type{Tuple{}})() = ()
(::Type{Tuple})(t::Tuple) = t
(::Type{Tuple})(itr) = (itr...,)
(::Type{T})(itr) where {T<:Tuple} = convert(T, leading_items(T, itr))

# A tuple type of fixed length takes only as many items as it has room for.
function leading_items(::Type{T}, itr) where {T}
    (T isa DataType && !is_open_tuple_type(T)) || return Tuple(itr)
    fieldcount(T) <= LONGEST_UNROLLED_TUPLE && return next_items(T, itr, Val(fieldcount(T)))
    items = Tuple(Take(itr, fieldcount(T)))
    return length(items) == fieldcount(T) ? items : too_few_items(T)
end

next_items(::Type, itr, ::Val{0}, state...) = ()
function next_items(::Type{T}, itr, ::Val{n}, state...) where {T,n}
    next = iterate(itr, state...)
    return next === nothing ? too_few_items(T) : (next[1], next_items(T, itr, Val(n - 1), next[2])...)
end

too_few_items(T::Type) = throw(ArgumentError("too few elements for tuple type $T"))

function is_open_tuple_type(T::Type)
    parameters = type_parameters(T)
    return !isempty(parameters) && last(parameters) isa TypeofVararg
end

# The tuples of type `T` that have `n` items. No field of this type is a `Vararg`.
with_length(T::Type, n::Int) = typeintersect(T, NTuple{n,Any})

function convert(::Type{T}, t::Tuple) where {T<:Tuple}
    t isa T && return t
    if T isa DataType && !is_open_tuple_type(T)
        length(type_parameters(T)) == length(t) || throw(MethodError(convert, (T, t)))
        return converted_items(T, t, Val(1))::T
    end
    shape = with_length(T, length(t))
    (shape === Union{} || shape isa Union) && throw(MethodError(convert, (T, t)))
    return converted_items(shape, t, Val(1))
end

converted_items(::Type, ::Tuple{}, ::Val) = ()
function converted_items(::Type{T}, t::Tuple, ::Val{i}) where {T,i}
    is_long(t) && return Tuple(convert(fieldtype(T, k), t[k]) for k in eachindex(t))
    return (convert(fieldtype(T, i), t[1]), converted_items(T, tuple_tail(t), Val(i + 1))...)
end

eltype(::Type{Tuple{}}) = Union{}
eltype(::Type{Tuple{A}}) where {A} = A
eltype(::Type{Tuple{A,B}}) where {A,B} = promote_typejoin(A, B)
eltype(::Type{Tuple{A,B,C}}) where {A,B,C} = promote_typejoin(promote_typejoin(A, B), C)
eltype(::Type{Tuple{A,B,C,D}}) where {A,B,C,D} = promote_typejoin(promote_typejoin(A, B), promote_typejoin(C, D))

@primitive function eltype(::Type{T}) where {T<:Tuple}
    T isa Union && return mapfoldl(eltype, promote_typejoin, union_members(T))
    unwrap_unionall(T) isa DataType || return Any
    n = length(type_parameters(T))
    shape = is_open_tuple_type(T) ? with_length(T, n) : T
    joined = Union{}
    for i in 1:n
        joined = promote_typejoin(joined, fieldtype(shape, i))
    end
    return joined
end

map(f, ::Tuple{}) = ()
map(f, t::Single) = (f(t[1]),)
map(f, t::Double) = (f(t[1]), f(t[2]))
map(f, t::Tuple) = is_long(t) ? Tuple(Generator(f, t)) : (f(t[1]), map(f, tuple_tail(t))...)

function map(f, a::Tuple, b::Tuple)
    (isempty(a) || isempty(b)) && return ()
    is_long(a) && return Tuple(Generator(f, a, b))
    return (f(a[1], b[1]), map(f, tuple_tail(a), tuple_tail(b))...)
end

function map(f, a::Tuple, b::Tuple, c::Tuple, others::Tuple...)
    sources = (a, b, c, others...)
    any_empty(sources) && return ()
    is_long(a) && return Tuple(Generator(f, sources...))
    return (f(items_at(sources, 1)...), map(f, tails_of(sources)...)...)
end

any_empty(tuples::Tuple) = !isempty(tuples) && (isempty(tuples[1]) || any_empty(tuple_tail(tuples)))
tails_of(tuples::Tuple) = isempty(tuples) ? () : (tuple_tail(tuples[1]), tails_of(tuple_tail(tuples))...)

filter(f, t::Tuple) = Tuple(Filter(f, t))

==(a::Tuple, b::Tuple) = length(a) == length(b) && (is_long(a) ? items_equal(a, b) : tuples_equal(a, b))

tuples_equal(::Tuple{}, ::Tuple{}) = true
function tuples_equal(a::Tuple, b::Tuple)
    equal = a[1] == b[1]
    equal === false && return false
    others = tuples_equal(tuple_tail(a), tuple_tail(b))
    return equal === true || others === false ? others : equal
end

isequal(::Tuple{}, ::Tuple{}) = true
function isequal(a::Tuple, b::Tuple)
    length(a) == length(b) || return false
    is_long(a) && return items_isequal(a, b)
    return isequal(a[1], b[1]) && isequal(tuple_tail(a), tuple_tail(b))
end

function isless(a::Tuple, b::Tuple)
    (isempty(a) || isempty(b)) && return !isempty(b)
    # A sort can't predict the first comparison, and integers are quicker to compare than a branch is to miss.
    if a isa Tuple{Vararg{BitInteger}} && b isa Tuple{Vararg{BitInteger}} && !is_long(a)
        return (a[1] < b[1]) | ((a[1] == b[1]) & isless(tuple_tail(a), tuple_tail(b)))
    end
    return isless(a[1], b[1]) || (isequal(a[1], b[1]) && isless(tuple_tail(a), tuple_tail(b)))
end

function <(a::Tuple, b::Tuple)
    (isempty(a) || isempty(b)) && return !isempty(b)
    equal = a[1] == b[1]
    equal === true && return tuple_tail(a) < tuple_tail(b)
    return equal === false ? a[1] < b[1] : equal
end

hash(::Tuple{}, h::UInt) = h + 0x6a09e667f3bcc909
hash(t::Tuple, h::UInt) = is_long(t) ? hash_items(t, h) : hash(t[1], hash(tuple_tail(t), h))

function hash_items(itr, h::UInt)
    for x in itr
        h = hash(x, h)
    end
    return h
end
