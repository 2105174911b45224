# The lazy iterators that generator expressions lower to.

"The iterator behind `(f(x) for x in iter)`."
struct Generator{I,F}
    f::F
    iter::I
end

Generator(::Type{T}, iter) where {T} = new_struct(Generator{typeof(iter),Type{T}}, T, iter)
Generator(f, a, b, others...) = Generator(new_struct(Spreading{callable_type(f)}, f), zip(a, b, others...))

# The type for a field that holds `f`. Inference could not follow a call of something known only as a `DataType`.
callable_type(f) = typeof(f)
callable_type(::Type{T}) where {T} = Type{T}

# Stands for the function that spreads a tuple over the arguments of `f`.
struct Spreading{F}
    f::F
end

# Stands for `identity`. Overlays see calls through variables, and so would see the real one.
struct Unchanged end

(::Unchanged)(x) = x

applied(f, x) = f(x)
applied(spreading::Spreading, items) = spreading.f(items...)
applied(::Unchanged, x) = x

function iterate(g::Generator)
    next = iterate(g.iter)
    return next === nothing ? nothing : (applied(g.f, next[1]), next[2])
end

@inline function iterate(g::Generator, state)
    next = iterate(g.iter, state)
    return next === nothing ? nothing : (applied(g.f, next[1]), next[2])
end

length(g::Generator) = length(g.iter)
size(g::Generator) = size(g.iter)
axes(g::Generator) = axes(g.iter)
ndims(g::Generator) = ndims(g.iter)
keys(g::Generator) = keys(g.iter)
last(g::Generator) = applied(g.f, last(g.iter))
isempty(g::Generator) = isempty(g.iter)
isdone(g::Generator, state...) = isdone(g.iter, state...)
IteratorSize(::Type{<:Generator{I}}) where {I} = IteratorSize(I)
IteratorEltype(::Type{<:Generator}) = EltypeUnknown()

"The iterator behind the `if` of a generator expression."
struct Filter{F,I}
    f::F
    source::I
end

function iterate(filtered::Filter, state...)
    next = iterate(filtered.source, state...)
    while next !== nothing && !passes(filtered.f(next[1]))
        next = iterate(filtered.source, next[2])
    end
    return next
end

passes(verdict) = verdict ? true : false
passes(verdict::Bool) = verdict

last(filtered::Filter) = first(Iterators.reverse(filtered))
eltype(::Type{Filter{F,I}}) where {F,I} = eltype(I)
IteratorEltype(::Type{Filter{F,I}}) where {F,I} = IteratorEltype(I)
IteratorSize(::Type{<:Filter}) = SizeUnknown()

"The items of each of the collections that `parts` gives."
struct Flatten{I}
    parts::I
end

iterate(flat::Flatten) = enter_part(flat, iterate(flat.parts))

function iterate(flat::Flatten, state::Tuple)
    outer, part, inner = state
    next = iterate(part, inner)
    next === nothing && return enter_part(flat, iterate(flat.parts, outer))
    return next[1], (outer, part, next[2])
end

function enter_part(flat::Flatten, outer)
    while outer !== nothing
        next = iterate(outer[1])
        next === nothing || return next[1], (outer[2], outer[1], next[2])
        outer = iterate(flat.parts, outer[2])
    end
    return nothing
end

has_fixed_length(::Type{T}) where {T} = T <: Number || (T <: Tuple && T isa DataType && !is_open_tuple_type(T))

function length(flat::Flatten)
    T = eltype(flat.parts)
    T === Union{} && return 0
    has_fixed_length(T) || throw(ArgumentError("the length of a flattened iterator is not known"))
    return length(flat.parts) * (T <: Number ? 1 : fieldcount(T))
end

last(flat::Flatten) = first(Iterators.reverse(flat))

function eltype(::Type{Flatten{I}}) where {I}
    is_mixed = I <: Union{Tuple,NamedTuple} && isconcretetype(I) && !isconcretetype(eltype(I))
    return is_mixed ? joined_eltypes(I) : eltype(eltype(I))
end

@primitive joined_eltypes(Parts::Type) = mapfoldl(eltype, promote_typejoin, fieldtypes(Parts); init = Union{})

function IteratorSize(::Type{Flatten{I}}) where {I}
    is_known = IteratorSize(I) isa SizeKnown && IteratorEltype(I) isa HasEltype && has_fixed_length(eltype(I))
    return is_known ? HasLength() : SizeUnknown()
end

IteratorEltype(::Type{Flatten{I}}) where {I} =
    IteratorEltype(I) isa HasEltype && isconcretetype(eltype(I)) ? IteratorEltype(eltype(I)) : EltypeUnknown()
