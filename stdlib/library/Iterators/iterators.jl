# Lazy iterators. Those that the language itself needs, such as `zip` and `product`, are in `Base`.

import Base: iterate, length, eltype, isempty, last, isdone, popfirst!, peek, IteratorSize, IteratorEltype

export enumerate, zip, rest, countfrom, take, drop, takewhile
export dropwhile, cycle, repeated, product, flatten, flatmap, partition

"`Iterators.map(f, iterators...)` gives the results of `f` as they are asked for."
map(f, source, others...) = Generator(f, source, others...)

"`Iterators.filter(f, source)` gives the items for which `f` is true, as they are asked for."
filter(f, source) = Filter(f, source)

"`Iterators.accumulate(op, source; init)` gives the result of folding with `op` after each item."
accumulate(op, source; init = NoInit()) = Accumulate(op, source, init)

"Gives the items of each of several collections in turn."
flatten(parts) = Flatten(parts)

"Gives the items of each of the results of `f` in turn."
flatmap(f, sources...) = Flatten(Generator(f, sources...))

"Gives at most the first `n` items."
take(source, n::Integer) = Take(source, checked_count(n))
take(t::Take, n::Integer) = Take(t.source, min(t.count, checked_count(n)))

"`Iterators.rest(source, state)` gives the items that follow an iteration state."
rest(source, state) = Rest(source, state)
rest(r::Rest, state) = Rest(r.source, state)
rest(source) = source

"`Iterators.peel(source)` is the first item and an iterator over the others, or `nothing` if there are none."
function peel(source)
    next = iterate(source)
    return next === nothing ? nothing : (next[1], Rest(source, next[2]))
end

# An iterator whose items are some of those of a source of type `I`.
abstract type Selection{I} end

eltype(::Type{<:Selection{I}}) where {I} = eltype(I)
IteratorEltype(::Type{<:Selection{I}}) where {I} = IteratorEltype(I)
IteratorSize(::Type{<:Selection}) = SizeUnknown()

flat_size(trait::IteratorSize) = trait isa HasShape ? HasLength() : trait

struct Drop{I} <: Selection{I}
    source::I
    count::Int
end

"Gives all but the first `n` items."
drop(source, n::Integer) = Drop(source, checked_count(n))
drop(d::Drop, n::Integer) = Drop(d.source, checked_add(d.count, checked_count(n)))
drop(t::Take, n::Integer) = Take(drop(t.source, n), max(t.count - checked_count(n), 0))

length(d::Drop) = (n = length(d.source); n > d.count ? n - d.count : zero(n))
IteratorSize(::Type{Drop{I}}) where {I} = flat_size(IteratorSize(I))
iterate(d::Drop, state) = iterate(d.source, state)
isdone(d::Drop, state) = isdone(d.source, state)

function iterate(d::Drop)
    next = iterate(d.source)
    for _ in 1:d.count
        next === nothing && break
        next = iterate(d.source, next[2])
    end
    return next
end

struct TakeWhile{I,F} <: Selection{I}
    f::F
    source::I
end

"Gives the items before the first for which `f` is false."
takewhile(f, source) = TakeWhile(f, source)

function iterate(t::TakeWhile, state...)
    next = iterate(t.source, state...)
    return next !== nothing && t.f(next[1]) ? next : nothing
end

struct DropWhile{I,F} <: Selection{I}
    f::F
    source::I
end

"Gives the items from the first for which `f` is false."
dropwhile(f, source) = DropWhile(f, source)

iterate(d::DropWhile, state) = iterate(d.source, state)

function iterate(d::DropWhile)
    next = iterate(d.source)
    while next !== nothing && d.f(next[1])
        next = iterate(d.source, next[2])
    end
    return next
end

struct Cycle{I} <: Selection{I}
    source::I
end

"Gives the items over and over: for ever, or `n` times."
cycle(source) = Cycle(source)
cycle(source, n::Integer) = Flatten(repeated(source, n))

IteratorSize(::Type{<:Cycle}) = IsInfinite()
iterate(c::Cycle) = iterate(c.source)
isdone(::Cycle, state) = false

function iterate(c::Cycle, state)
    next = iterate(c.source, state)
    return next === nothing ? iterate(c.source) : next
end

struct Count{T,S}
    start::T
    step::S
end

"Counts for ever, from `start` in steps of `step`."
countfrom(start::Number = 1) = Count(start, oneunit(start))
countfrom(start::Number, step::Number) = Count(promote(start, step)...)
countfrom(start, step) = Count{typeof(start + step),typeof(step)}(start, step)

iterate(c::Count, next = c.start) = (next, next + c.step)
eltype(::Type{<:Count{T}}) where {T} = T
IteratorSize(::Type{<:Count}) = IsInfinite()

struct Repeated{T}
    item::T
end

"Gives `x` for ever, or `n` times."
repeated(x) = Repeated(x)
repeated(x, n::Integer) = take(Repeated(x), n)

iterate(r::Repeated, state...) = (r.item, nothing)
last(r::Union{Repeated,Take{<:Repeated}}) = first(r)
eltype(::Type{Repeated{T}}) where {T} = T
IteratorSize(::Type{<:Repeated}) = IsInfinite()

struct PartitionIterator{I}
    source::I
    size::Int
end

"Gives the items in groups of `n`, of which the last may be smaller. The groups of an array are views."
function partition(source, n::Integer)
    n < 1 && throw(ArgumentError("cannot create partitions of length $n"))
    return PartitionIterator(source isa AbstractArray ? vec(source) : source, Int(n))
end

length(p::PartitionIterator) = cld(length(p.source), p.size)
IteratorSize(::Type{PartitionIterator{I}}) where {I} = flat_size(IteratorSize(I))
IteratorEltype(::Type{PartitionIterator{I}}) where {I} = I <: Vector ? HasEltype() : EltypeUnknown()
eltype(::Type{PartitionIterator{I}}) where {I} =
    I <: AbstractVector ? return_type(view, Tuple{I,UnitRange{Int}}) :
    I <: AbstractString ? return_type(SubString, Tuple{I,Int,Int}) : Vector{eltype(I)}

function iterate(p::PartitionIterator{<:AbstractVector}, from::Int = 1)
    from > length(p.source) && return nothing
    to = from + min(p.size - 1, size(p.source, 1) - from)
    return view(p.source, from:to), to + 1
end

function iterate(p::PartitionIterator{<:AbstractString}, from::Int = 1)
    from > ncodeunits(p.source) && return nothing
    to = min(nextind(p.source, from, p.size - 1), lastindex(p.source))
    return SubString(p.source, from, to), nextind(p.source, to)
end

# The state is that of the source in a tuple, or `nothing` once it has ended.
function iterate(p::PartitionIterator, state = ())
    state === nothing && return nothing
    group = eltype(p.source)[]
    next = iterate(p.source, state...)
    while next !== nothing
        length(push!(group, next[1])) == p.size && return group, (next[2],)
        next = iterate(p.source, next[2])
    end
    return isempty(group) ? nothing : (group, nothing)
end

"""
`Iterators.Stateful(source)` remembers how far it has been iterated. `popfirst!` takes an item, and `peek` looks at it.
"""
mutable struct Stateful{I,Step} <: Selection{I}
    source::I
    next::Union{Step,Nothing}
end

# Later steps may be of other types than the first, unless the source is of a kind that rules this out.
function Stateful(source::I) where {I}
    next = iterate(source)
    is_regular = next !== nothing && source isa Union{Array,AbstractRange,String} && isconcretetype(eltype(I))
    return Stateful{I,is_regular ? typeof(next) : Any}(source, next)
end

IteratorSize(::Type{<:Stateful{I}}) where {I} = IteratorSize(I) isa IsInfinite ? IsInfinite() : SizeUnknown()
isdone(s::Stateful, state...) = s.next === nothing
peek(s::Stateful, default = nothing) = s.next === nothing ? default : s.next[1]
iterate(s::Stateful, state...) = s.next === nothing ? nothing : (popfirst!(s), nothing)

function popfirst!(s::Stateful)
    next = s.next
    next === nothing && throw(EOFError())
    s.next = iterate(s.source, next[2])
    return next[1]
end

"`Iterators.reset!(s)` starts a `Stateful` iterator again."
reset!(s::Stateful) = (s.next = iterate(s.source); s)
reset!(s::Stateful{I}, source::I) where {I} = (s.source = source; reset!(s))

"What `Iterators.reverse` gives. A type takes part by adding methods of `iterate` for `Reverse{T}`."
struct Reverse{I} <: Selection{I}
    itr::I
end

"`Iterators.reverse(source)` gives the items from the last to the first, without copying them."
reverse(source) = Reverse(source)
reverse(r::Reverse) = r.itr
reverse(r::Union{AbstractRange,Tuple,CartesianIndices}) = Base.reverse(r)
reverse(p::Pair) = Base.reverse(p)
reverse(r::Union{Repeated,Take{<:Repeated}}) = r
reverse(c::Cycle) = Cycle(reverse(c.source))
reverse(g::Generator) = Generator(g.f, reverse(g.iter))
reverse(f::Filter) = Filter(f.f, reverse(f.source))
reverse(e::Enumerate) = zip(length(e):-1:1, reverse(e.source))
reverse(p::ProductIterator) = product(Base.map(reverse, p.sources)...)
reverse(f::Flatten) = Flatten(Generator(reverse, reverse(f.parts)))
reverse(p::Pairs) = Generator(key -> key => p[key], reverse(keys(p)))
reverse(p::Union{PartitionIterator,EachLine}) = reverse(collect(p))

function reverse(z::Zip)
    all(haslength, z.sources) && allequal(length, z.sources) ||
        throw(ArgumentError("cannot reverse zipped iterators of different lengths"))
    return zip(Base.map(reverse, z.sources)...)
end

length(r::Reverse) = length(r.itr)
Base.size(r::Reverse) = size(r.itr)
last(r::Reverse) = first(r.itr)
IteratorSize(::Type{Reverse{I}}) where {I} = IteratorSize(I)

iterate(r::Reverse{<:Union{AbstractArray,NamedTuple}}, i::Int = length(r.itr)) = i < 1 ? nothing : (r.itr[i], i - 1)
iterate(r::Reverse{<:AbstractString}, i::Int = lastindex(r.itr)) = i < 1 ? nothing : (r.itr[i], prevind(r.itr, i))
iterate(r::Reverse{<:EachStringIndex}, i::Int = last(r.itr)) = i < 1 ? nothing : (i, prevind(r.itr.string, i))
iterate(r::Reverse{<:CartesianIndices}) = iterate(Base.reverse(r.itr))
iterate(r::Reverse{<:CartesianIndices}, previous::CartesianIndex) = iterate(Base.reverse(r.itr), previous)
iterate(r::Reverse{<:SelfContained}, state...) = iterate(r.itr, state...)
