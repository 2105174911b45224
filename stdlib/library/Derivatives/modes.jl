# Forward and reverse differentiation, as tagging overlays. A float is active if it has a tag: in forward mode that is
# its slope, and in reverse mode how it depends on a node in a graph of the calculation.

using Overlays
using Tagging
import Overlays: wrapper_type, intercept_primitive
import Tagging: Wrapper, Key, key, heap_key, stored_type, plain, plain_items, on_plain, tagged, loaded, occupy!, shadow, shadow!
import Tagging: interception, touches_heap, spread

export derivative, gradient

# `N` counts the differentiations that are running, so nested ones keep their tags apart, and share code between calls.
abstract type Differentiating{N} <: TaggingOverlay end

# Mutable, so that each run has shadows of its own.
mutable struct Forward{N} <: Differentiating{N} end

# A value varies `scale` times as fast as a node does. So a function of one active value needs no new node.
struct Share
    node::Int
    scale::Float64
end

# A node that depends on two earlier ones.
struct Junction
    left::Int32
    right::Int32
    left_scale::Float64
    right_scale::Float64
end

# The nodes are the inputs, and then the junctions.
mutable struct Reverse{N} <: Differentiating{N}
    const junctions::Vector{Junction}
    inputs::Int
end

key(::Differentiating{N}) where {N} = Key{Differentiating,N}
wrapper_type(::Differentiating{N}) where {N} = Wrapper{<:Any,Key{Differentiating,N}}
heap_key(o::Differentiating) = o
stored_type(o::Forward, ::Type{T}) where {T<:Union{Float32,Float64}} = Tagged{T,key(o),T,T}
stored_type(o::Reverse, ::Type{T}) where {T<:Union{Float32,Float64}} = Tagged{T,key(o),Share,T}

@primitive nesting() = Val(1)
nesting_inside(::Differentiating{N}, ::typeof(nesting)) where {N} = Val(N + 1)

# A range turns its floats into fractions of integers if it can, which would lose their tags.
no_fraction(::Differentiating, ::typeof(simple_fraction), x) = (0, 0)

function intercept_primitive(::Differentiating{N}, call, kind) where {N}
    call === Tuple{typeof(nesting)} && return nesting_inside
    call <: Tuple{typeof(simple_fraction),Wrapper{<:Any,Key{Differentiating,N}}} && return no_fraction
    answer = interception(Key{Differentiating,N}, call, kind, differentiate)
    # Code that can't be looked into may find active values in the heap.
    is_opaque = (kind === :program || kind === :host) && any(touches_heap, type_parameters(call))
    return answer === nothing && is_opaque ? differentiate : answer
end

"""
`derivative(f, x)` is the derivative of `f` at the number `x`, by forward mode. `f` returns a number, or an array or
a tuple of them. Calls may nest.
"""
derivative(f, x::Real) = forward(f, float(x), nesting())

function forward(f, x::AbstractFloat, ::Val{N}) where {N}
    o = Forward{N}()
    input = tagged(key(o), x, one(x))
    return slope_of(o, @with o f(input))
end

function slope_of(o::Forward, y)
    value = plain(key(o), y)
    value isa Real && return y isa Tagged{<:Any,key(o)} ? getfield(y, :metadata) : zero(float(value))
    value isa Tuple && return map(item -> slope_of(o, item), spread(o, y))
    value isa Array && return reshape([slope_of(o, loaded(o, value, i, value[i])) for i in eachindex(value)], size(value))
    throw(ArgumentError("`derivative` needs a real number as the result, or an array or a tuple of them, not a $(typeof(value))"))
end

"""
`gradient(f, args...)` is the gradient of `f`, which returns a number, by reverse mode. It is a tuple with an entry for
each argument: a `Float64` or an array of them for one of these, and `nothing` for any other.
"""
gradient(f, args...) = reverse_pass(f, args, nesting())

function reverse_pass(f, args::Tuple, ::Val{N}) where {N}
    o = Reverse{N}(Junction[], 0)
    inputs = map(x -> activate!(o, x), args)
    nodes = map(x -> input_nodes(o, x), inputs)
    # Bringing all inputs together takes a junction for each.
    sizehint!(o.junctions, o.inputs)
    y = @with o f(inputs...)
    value = plain(key(o), y)
    value isa Real || throw(ArgumentError("`gradient` needs a real number as the result, not a $(typeof(value))"))
    slopes = fill(UNREACHED, o.inputs + length(o.junctions))
    y isa Tagged{<:Any,key(o)} && propagate!(slopes, o, getfield(y, :metadata))
    return map(node -> input_slopes(slopes, node), nodes)
end

activate!(::Reverse, x) = x
activate!(o::Reverse, x::Float64) = tagged(key(o), x, Share(o.inputs += 1, 1.0))

function activate!(o::Reverse, xs::Array{Float64})
    # One array may be passed twice.
    shadow(o, xs) === nothing || return xs
    slots, before = shadow!(o, xs, length(xs)), o.inputs
    for i in eachindex(xs)
        occupy!(slots, i, tagged(key(o), xs[i], Share(before + i, 1.0)))
    end
    o.inputs += length(xs)
    return xs
end

function activate!(::Reverse, xs::AbstractArray{Float64})
    throw(ArgumentError("`gradient` takes floats in an `Array`, not in a $(typeof(xs)): pass `collect` of it"))
end

input_nodes(o::Reverse, x) = x isa Tagged{<:Any,key(o)} ? getfield(x, :metadata).node : nothing

# The elements of an array have one node after another.
input_nodes(o::Reverse, xs::Array{Float64}) = (isempty(xs) ? 1 : input_nodes(o, loaded(o, xs, 1, xs[1]))::Int, size(xs))

input_slopes(::Vector{Float64}, ::Nothing) = nothing
input_slopes(slopes::Vector{Float64}, node::Int) = slopes[node] + 0.0

function input_slopes(slopes::Vector{Float64}, (first, extents)::Tuple)
    found = Array{Float64}(undef, extents)
    for i in eachindex(found)
        found[i] = input_slopes(slopes, first + i - 1)
    end
    return found
end

# A node that the output doesn't depend on may have an infinite scale, which must not make a NaN. Adding `0.0` to
# whatever reaches a node keeps its slope apart from this.
const UNREACHED = -0.0

function propagate!(slopes::Vector{Float64}, o::Reverse, output::Share)
    junctions, inputs = o.junctions, o.inputs
    slopes[output.node] = output.scale + 0.0
    for i in length(junctions):-1:1
        junction, slope = junctions[i], slopes[inputs+i]
        slope === UNREACHED && continue
        slopes[junction.left] += slope * junction.left_scale + 0.0
        slopes[junction.right] += slope * junction.right_scale + 0.0
    end
end

# Runs a call on the plain values, and makes its result active by the chain rule.
function differentiate(o::Differentiating, callee, args...; kw...)
    K = key(o)
    f, xs, y = plain(K, callee), plain_items(K, args), on_plain(K, callee, args, values(kw))
    holds_floats(typeof(y)) || return y
    only_scalars = y isa AbstractFloat && all_scalars(K, args) && !holds_active(o, callee) && all_plain(o, values(values(kw)))
    if !only_scalars
        holds_active(o, (callee, args, values(kw))) && no_rule(f, xs)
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
all_plain(o::Differentiating, items::Tuple) = !holds_active(o, items)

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
chain(o::Forward, terms::Tuple{Term,Vararg{Term}}, y) = tagged(key(o), y, convert(typeof(y), total_slope(terms...)))

total_slope(term::Term) = term.tag * term.slope
total_slope(term::Term, others::Term...) = total_slope(term) + total_slope(others...)

chain(o::Reverse, terms::Tuple{Term,Vararg{Term}}, y) = tagged(key(o), y, total_share!(o, terms...))

total_share!(::Reverse, term::Term) = Share(term.tag.node, term.tag.scale * Float64(term.slope))

function total_share!(o::Reverse, term::Term, others::Term...)
    left, right = total_share!(o, term), total_share!(o, others...)
    push!(o.junctions, Junction(left.node, right.node, left.scale, right.scale))
    return Share(o.inputs + length(o.junctions), 1.0)
end

function no_rule(f, xs::Tuple)
    types = join(map(x -> "::$(typeof(x))", xs), ", ")
    throw(ArgumentError("cannot differentiate the primitive `$f($types)`: give it a rule with `@scalar_rule`"))
end

@generated holds_floats(::Type{T}) where {T} = may_hold_floats(T, Set{Type}())

function may_hold_floats(T::Type, seen::Set{Type})
    T in seen && return false
    push!(seen, T)
    T <: Union{Type,IO} && return false
    isconcretetype(T) || return !(T <: Union{Integer,AbstractString,Symbol,Nothing})
    T <: Array && return may_hold_floats(eltype(T), seen)
    return T <: AbstractFloat || any(field -> may_hold_floats(field, seen), fieldtypes(T))
end

# Whether an active value can be reached from `x`.
function holds_active(o::Differentiating, x)
    x isa Wrapper{<:Any,key(o)} && return true
    isbits(x) && nfields(x) == 0 && return false
    waiting, seen = Any[x], IdDict{Any,Nothing}()
    while !isempty(waiting)
        object = pop!(waiting)
        object isa Wrapper{<:Any,key(o)} && return true
        object isa Union{Type,String,Symbol,Module} && continue
        if ismutable(object)
            haskey(seen, object) && continue
            seen[object] = nothing
        end
        for i in 1:(object isa Array ? length(object) : nfields(object))
            (object isa Array ? isassigned(object, i) : isdefined(object, i)) || continue
            item = object isa Array ? object[i] : getfield(object, i)
            push!(waiting, ismutable(object) ? loaded(o, object, i, item) : item)
        end
    end
    return false
end
