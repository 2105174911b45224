# What partial evaluation knows about a value, and which calls it makes at once.

using Overlays
import Overlays: Block, in_program

struct Known
    value::Any
end

# An operand of the residual code.
struct Residual
    operand::Any
    type::Type
end

# A tuple of which only some items are known, as when a step of an interpreter returns a result and the next position.
struct Items
    items::Vector{Any}
end

type_of(x::Known) = argument_type(x.value)
type_of(x::Residual) = x.type
type_of(x::Items) = Tuple{(item isa Known ? typeof(item.value) : type_of(item) for item in x.items)...}

code_for(x::Known) = QuoteNode(x.value)
code_for(x::Residual) = x.operand
code_for(x::Items) = Expr(:primitive, tuple, map(code_for, x.items)...)

tuple_of(items::Vector{Any}) = all(x -> x isa Known, items) ? Known(Tuple(x.value for x in items)) : Items(items)

# Whether nothing in a value can change.
function is_frozen(x)
    (isbits(x) || x isa Union{String,Symbol,Type,Module,BigInt}) && return true
    return !ismutable(x) && all(i -> !isdefined(x, i) || is_frozen(getfield(x, i)), 1:nfields(x))
end

# A constant in the code may be an object that changes. Only what the given arguments lead to is taken as fixed.
from_constant(x) = is_frozen(x) ? Known(x) : Residual(QuoteNode(x), typeof(x))

# Two values have the same signature if the same is known about them. Known values are compared by identity.
struct Identical
    value::Any
end

Base.:(==)(a::Identical, b::Identical) = a.value === b.value
Base.hash(x::Identical, seed::UInt) = hash(objectid(x.value), seed)

signature_of(x::Known) = Identical(x.value)
signature_of(x::Residual) = x.type
signature_of(x::Items) = Any[signature_of(item) for item in x.items]

# The residual operands in a value, in order.
unknown_parts!(parts::Vector{Any}, ::Known) = parts
unknown_parts!(parts::Vector{Any}, x::Residual) = push!(parts, x.operand)
unknown_parts!(parts::Vector{Any}, x::Items) = foldl(unknown_parts!, x.items; init = parts)

# The same value, with a new argument of the block for each of those.
received(::Block, x::Known) = x
received(b::Block, x::Residual) = Residual(argument!(b), x.type)
received(b::Block, x::Items) = Items(Any[received(b, item) for item in x.items])

forgotten(x) = Residual(code_for(x), x isa Known ? typeof(x.value) : type_of(x))

# What a call of the library does, by the types of its operands.
struct Behaviour
    mutates::Bool
    reads::Bool
    gives_new::Bool
end

function behaviour_of(call::Vector{Any})
    ir = IR()
    operands = Any[x.value isa Type || isbits(x.value) && sizeof(x.value) == 0 ? QuoteNode(x.value) :
                   push!(ir, Expr(:primitive, typeassert, argument!(ir), typeof(x.value))) for x in call]
    v = push!(ir, xcall(operands...))
    return!(ir, v)
    changes, gives_new = ir_mutations(ir, [v])[1]
    return Behaviour(changes, effects(ir, v).reads, gives_new)
end

is_programs(x) = x isa Function && in_program(parentmodule(typeof(x)))

# The result of a call whose operands are all known, or `nothing` if it has to wait for run time.
function folded(behaviours::Dict{Any,Behaviour}, call::Vector{Any})
    behaviour = get!(() -> behaviour_of(call), behaviours, Any[type_of(x) for x in call])
    # The program's functions may read global state.
    (behaviour.mutates || behaviour.reads && any(x -> is_programs(x.value), call)) && return nothing
    result = try
        call[1].value((x.value for x in call[2:end])...)
    catch problem
        problem isa InterruptException && rethrow()
        # The residual code throws it, if it gets there.
        return nothing
    end
    return is_frozen(result) || !behaviour.gives_new && is_drawn_from(result, call) ? Known(result) : nothing
end

# Whether all that can change in `x` is one of the operands, or lies within one. A new object must be made on each run.
function is_drawn_from(x, call::Vector{Any})
    is_frozen(x) && return true
    any(operand -> leads_to(operand.value, x, DEEPEST_SEARCH), call) && return true
    return !ismutable(x) && all(i -> isdefined(x, i) && is_drawn_from(getfield(x, i), call), 1:nfields(x))
end

# This reaches the values of a dictionary.
const DEEPEST_SEARCH = 2

function leads_to(holder, x, depth::Int)
    holder === x && return true
    (depth == 0 || is_frozen(holder)) && return false
    holder isa Array && return any(i -> isassigned(holder, i) && leads_to(holder[i], x, depth - 1), eachindex(holder))
    return any(i -> isdefined(holder, i) && leads_to(getfield(holder, i), x, depth - 1), 1:nfields(holder))
end
