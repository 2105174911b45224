# What compiled gradients use at run time.
#
# The adjoint of a value is one `Float64` for each float that lies inline in it, in order. Their number is its width.
# The adjoints for an array or a mutable struct are in a vector beside it, its shadow. A reference has no adjoint, since
# the object that it names leads to its own shadow.

const Shadow = Vector{Float64}

# The sum of the widths of these types. One that doesn't say what lies inline has 0, and is never in compiled code.
function width(types::Tuple)
    total = 0
    for T in types
        if T <: IEEEFloat
            total += T !== Union{}
        elseif T isa Union
            total += maximum(Int[width((member,)) for member in union_members(T)])
        elseif isconcretetype(T) && !ismutabletype(T) && !(T <: Union{Integer,Type}) && !is_recursive((T,))
            total += width(fieldtypes(T))
        end
    end
    return total
end

field_offset(T::Type, index::Int) = width(fieldtypes(T)[1:index-1])

# Whether an immutable struct may have itself inside, with no mutable object between.
function is_recursive((T,)::Tuple)
    (isbitstype(T) || ismutabletype(T) || T <: Tuple) && return false
    for inner in reachable_types(fieldtypes(T), false)
        inner === T && return true
    end
    return false
end

@generated width_of(::Type{T}) where {T} = width((T,))
@generated offsets_of(::Type{T}) where {T} = ntuple(i -> field_offset(T, i), fieldcount(T) + 1)

# One gradient. Shadows are attached under it, so they end with it.
mutable struct Run
    # For the arrays that share their elements: by the address of those, the first such array.
    const sharing::Dict{Int,Array}

    Run() = new(Dict{Int,Array}())
end

@inline function shadow_of(run::Run, object)
    found = attachment(object, run)
    return found isa Shadow ? found : new_shadow(run, object)
end

@noinline function new_shadow(run::Run, object)
    address = object isa Array ? array_sharing(object) : 0
    owner = address == 0 ? object : get!(run.sharing, address, object)
    size = object isa Array ? length(object) * width_of(eltype(object)) : offsets_of(typeof(object))[end]
    made = owner === object ? zeros(size) : shadow_of(run, owner)
    attach!(object, run, made)
    return made
end

# Code that stores into an object makes its shadow first, so one without a shadow is a constant.
has_shadow(run::Run, object) =
    attachment(object, run) !== nothing || object isa Array && haskey(run.sharing, array_sharing(object))

share_shadow!(run::Run, reshaped::Array, original::Array) = attach!(reshaped, run, shadow_of(run, original))

@inline add_at!(shadow::Shadow, i::Int, dx::Float64) = array_set!(shadow, array_get(shadow, i) + dx, i)

@inline function take_at!(shadow::Shadow, i::Int)
    dx = array_get(shadow, i)
    array_set!(shadow, 0.0, i)
    return dx
end

@inline function check_resizable(a::Array)
    array_sharing(a) == 0 ||
        throw(ArgumentError("cannot differentiate code that changes the length of a vector which has been reshaped"))
    return
end

# `at` and `count` are in elements of this width.
function grow_shadow!(shadow::Shadow, width::Int, at::Int, count::Int)
    array_grow!(shadow, (at - 1) * width + 1, count * width)
    for i in (at-1)*width+1:(at-1+count)*width
        shadow[i] = 0.0
    end
end

shrink_shadow!(shadow::Shadow, width::Int, at::Int, count::Int) = array_delete!(shadow, (at - 1) * width + 1, count * width)

# The reverse of a copy. The two ranges may overlap.
function move_adjoints!(dest::Shadow, at::Int, source::Shadow, source_at::Int, count::Int, width::Int)
    to, from = (at - 1) * width, (source_at - 1) * width
    for k in (from <= to ? (1:1:count*width) : (count*width:-1:1))
        add_at!(source, from + k, take_at!(dest, to + k))
    end
end

# What the forward pass saves for the reverse pass. `top` is the next item that the latter reads.
mutable struct Stack{T}
    const items::Vector{T}
    top::Int
end

@inline function popped!(stack::Stack, items::Vector)
    top = stack.top
    stack.top = top - 1
    return array_get(items, top)
end

slope_or_zero(slope) = slope === nothing ? 0.0 : Float64(slope)

# The adjoints of a value start after `offset` in `shadow`, which is `nothing` for a constant.
struct Place
    shadow::Shadow
    offset::Int
end

struct Located{T}
    value::T
    place::Union{Nothing,Place}
end

located(x) = Located(x, Place(zeros(width_of(typeof(x))), 0))

value_of(::Run, x::Located) = x.value

function place_of(run::Run, x::Located)
    ismutable(x.value) || return x.place
    return has_shadow(run, x.value) ? Place(shadow_of(run, x.value), 0) : nothing
end

function part_of(run::Run, x::Located{T}, i::Int) where {T}
    whole, item = place_of(run, x), part(x.value, i)
    offset = T <: Array ? (i - 1) * width_of(eltype(T)) : offsets_of(T)[i]
    room = T <: Array ? width_of(eltype(T)) : offsets_of(T)[i+1] - offset
    return Located(item, whole === nothing || room == 0 ? nothing : Place(whole.shadow, whole.offset + offset))
end

slope_at(::Run, place::Place, i::Int) = place.shadow[place.offset+i]
add_slope!(::Run, place::Place, i::Int, dx::Float64) = add_at!(place.shadow, place.offset + i, dx)

# Gives each object in `x` a shadow, which makes it a variable.
function add_shadows!(run::Run, x)
    (isbits(x) || !reaches_float(x)) && return
    ismutable(x) && shadow_of(run, x)
    x isa Array && isbitstype(eltype(x)) && return
    for i in 1:part_count(x)
        has_part(x, i) && add_shadows!(run, part(x, i))
    end
end

# A call that has run by its `rrule`, with the adjoints of what lies inline in its arguments and its result.
mutable struct RuledCall
    const run::Run
    const step::RuleStep
    const input_adjoints::Shadow
    const output_adjoints::Shadow
end

function forward_by_rule(run::Run, call::Tuple)
    inputs = located(call)
    layouts = argument_layouts(run, inputs)
    y, back = run_rule(call, (;))
    add_shadows!(run, y)
    output = located(y)
    return y, RuledCall(run, RuleStep(call[1], back, layouts, layout(run, output)), inputs.place.shadow, output.place.shadow)
end

function reverse_by_rule(call::RuledCall, dy::Tuple)
    for i in 1:min(length(dy), length(call.output_adjoints))
        call.output_adjoints[i] = dy[i]
    end
    step = call.step
    step.output === nothing || all(is_constant, step.inputs) || pull_back!(call.run, step, tangent(call.run, step.output))
    return call.input_adjoints
end
