# What forward mode and the tape have in common. Both are tagging overlays, under which a float is active if it has a tag.

using Tagging
import Overlays: wrapper_type, intercept_primitive, intercept_call
import Tagging: Wrapper, Key, key, heap_key, stored_type, plain, plain_items, on_plain, tagged, loaded, stored!, built
import Tagging: interception, touches_heap, spread, gather, move, holds_tag, left_overlays, shadow, shadow!, occupy!

# `N` counts the differentiations that are running, so nested ones keep their tags apart, and share code between calls.
abstract type Differentiating{N} <: TaggingOverlay end

key(::Differentiating{N}) where {N} = Key{Differentiating,N}
wrapper_type(::Differentiating{N}) where {N} = Wrapper{<:Any,Key{Differentiating,N}}
heap_key(o::Differentiating) = o

@primitive nesting() = Val(1)
nesting_inside(::Differentiating{N}, ::typeof(nesting)) where {N} = Val(N + 1)

# A range turns its floats into fractions of integers if it can, which would lose their tags.
no_fraction(::Differentiating, ::typeof(simple_fraction), x) = (0, 0)

function intercept_primitive(::Differentiating{N}, call, kind) where {N}
    call === Tuple{typeof(nesting)} && return nesting_inside
    call <: Tuple{typeof(simple_fraction),Wrapper{<:Any,Key{Differentiating,N}}} && return no_fraction
    kind === :host && has_rrule(map(plain_type, type_parameters(call))) && return by_rrule
    answer = interception(Key{Differentiating,N}, call, kind, differentiate)
    # Code that can't be looked into may find active values in the heap.
    is_opaque = (kind === :program || kind === :host) && any(touches_heap, type_parameters(call))
    return answer === nothing && is_opaque ? differentiate : answer
end

plain_type(T::Type) = T <: Wrapper ? plain_type(type_parameters(T)[1]) : T

function intercept_call(::Mode, call, kind) where {Mode<:Differentiating}
    types = type_parameters(call)
    has_scalar_rule(types) && return by_scalar_rule
    return has_rrule(types) && takes_rrule(Mode, types[1], kind) ? by_rrule : nothing
end

left_overlays(o::Differentiating, result) = holds_tag(o, result) ? snapshot(result) : result

value_of(o::Differentiating, x) = plain(key(o), x)

function part_of(o::Differentiating, x, i::Int)
    a = plain(key(o), x)
    return a isa Array ? loaded(o, a, i, a[i]) : move(o, getfield, x, i)
end

# `x` with the tag `new_tag(float)` on each of its floats. The mutable objects in it must be its own.
activated(new_tag, o::Differentiating, x::IEEEFloat) = tagged(key(o), x, new_tag(x))

function activated(new_tag, o::Differentiating, a::Array{<:IEEEFloat})
    wrappers = shadow!(o, a, length(a))
    for i in eachindex(a)
        occupy!(wrappers, i, activated(new_tag, o, a[i]))
    end
    return a
end

activated(new_tag, o::Differentiating, xs::Tuple) = gather(o, map(x -> activated(new_tag, o, x), xs))

function activated(new_tag, o::Differentiating, x)
    reaches_float(x) && !contains_itself(x) || return x
    if ismutable(x)
        for i in 1:part_count(x)
            has_part(x, i) && stored!(o, x, i, activated(new_tag, o, part(x, i)))
        end
        return x
    end
    return built(o, x, ntuple(i -> has_part(x, i) ? activated(new_tag, o, part(x, i)) : nothing, nfields(x)))
end

function by_rrule(o::Differentiating, f, args...; kw...)
    K = key(o)
    holds_tag(o, values(values(kw))) &&
        throw(ArgumentError("cannot differentiate the keywords of `$(plain(K, f))`, which has an `rrule`"))
    holds_tag(o, (f, args)) || return on_plain(K, f, args, values(kw))
    call = gather(o, (f, args...))
    inputs = argument_layouts(o, call)
    y, back = run_rule(plain(K, call), values(kw))
    return chain_rrule(o, plain(K, f), back, inputs, y)
end

function by_scalar_rule(o::Differentiating, f, args...; kw...)
    K = key(o)
    isempty(kw) && holds_tag(o, args) || return recurse(o, f, args...; kw...)
    g, xs, y = plain(K, f), plain_items(K, args), on_plain(K, f, args, (;))
    holds_floats(typeof(y)) || return y
    y isa AbstractFloat && !holds_tag(o, f) || no_rule(g, xs)
    for i in eachindex(args)
        is_active_container = !(xs[i] isa Real) && holds_tag(o, args[i])
        is_active_container && partial(g, Val(i), y, xs...) !== nothing && no_rule(g, xs)
    end
    return chain(o, chain_terms(K, g, y, xs, args, Val(1)), y)
end

# Runs a call on the plain values, and makes its result active by the chain rule.
function differentiate(o::Differentiating, callee, args...; kw...)
    K = key(o)
    f, xs, y = plain(K, callee), plain_items(K, args), on_plain(K, callee, args, values(kw))
    holds_floats(typeof(y)) || return y
    only_scalars = y isa AbstractFloat && all_scalars(K, args) && !holds_tag(o, callee) && all_plain(o, values(values(kw)))
    if !only_scalars
        holds_tag(o, (callee, args, values(kw))) && no_rule(f, xs)
        return y
    end
    return chain(o, chain_terms(K, f, y, xs, args, Val(1)), y)
end

all_scalars(::Type, ::Tuple{}) = true
function all_scalars(::Type{K}, args::Tuple) where {K}
    x = getfield(args, 1)
    return (x isa Tagged{<:Any,K} || !(x isa Wrapper{<:Any,K}) && isbits(x) || x isa Type) && all_scalars(K, tuple_tail(args))
end

all_plain(::Differentiating, ::Tuple{}) = true
all_plain(o::Differentiating, items::Tuple) = !holds_tag(o, items)

# The tag of each active argument, with the partial derivative for it.
chain_terms(::Type, f, y, xs::Tuple, ::Tuple{}, ::Val) = ()
function chain_terms(::Type{K}, f, y, xs::Tuple, args::Tuple, ::Val{i}) where {K,i}
    x, others = getfield(args, 1), chain_terms(K, f, y, xs, tuple_tail(args), Val(i + 1))
    x isa Tagged{<:Any,K} || return others
    slope = partial(f, Val(i), y, xs...)
    return slope === nothing ? others : (Term(getfield(x, :metadata), slope), others...)
end

struct Term{M,S}
    tag::M
    slope::S
end

chain(::Differentiating, ::Tuple{}, y) = y
