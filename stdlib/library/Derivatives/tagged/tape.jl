# Reverse mode on a tape, for code that can't be compiled. The tag of a float says how it depends on a node of a graph.

# A value varies `scale` times as fast as a node does. So a function of one active value needs no new node.
struct Share
    node::Int
    scale::Float64
end

const NO_SHARE = Share(0, 0.0)

# A node that depends on two earlier ones. That of an input or of a rule's result has 0 for both.
struct Junction
    left::Int32
    right::Int32
    left_scale::Float64
    right_scale::Float64
end

mutable struct Reverse{N} <: Differentiating{N}
    const junctions::Vector{Junction}
    # Each call that ran by its `rrule`, with the number of nodes before it.
    const steps::Vector{Pair{Int,RuleStep}}

    Reverse{N}() where {N} = new{N}(Junction[], Pair{Int,RuleStep}[])
end

stored_type(o::Reverse, ::Type{T}) where {T<:IEEEFloat} = Tagged{T,key(o),Share,T}
takes_rrule(::Type{<:Reverse}, ::Type, ::Symbol) = true

function new_node!(o::Reverse, junction::Junction)
    push!(o.junctions, junction)
    return Share(length(o.junctions), 1.0)
end

new_source!(o::Reverse) = new_node!(o, Junction(0, 0, 0.0, 0.0))

struct Recording{O<:Reverse,Y,I<:Tuple,L}
    tape::O
    value::Y
    inputs::I
    output::L
end

function record_pass(f, args::Tuple, ::Val{N}) where {N}
    o = Reverse{N}()
    active = map(x -> activated(_ -> new_source!(o), o, x), args)
    inputs = argument_layouts(o, gather(o, active))
    y = enter_beneath(o, call_with, f, active...)
    value = plain(key(o), y)
    return Recording(o, value, inputs, contains_itself(value) ? nothing : layout(o, y))
end

function taped_gradient(f, args::Tuple)
    recording = record_pass(f, args, nesting())
    slopes = zeros(length(recording.tape.junctions))
    loss(recording.value) isa IEEEFloat && add_tangent!(slopes, loss(recording.output), 1.0)
    return recording.value, propagated(slopes, recording)
end

function pull_back(recording::Recording, dy)
    slopes = zeros(length(recording.tape.junctions))
    add_tangent!(slopes, recording.output, dy)
    return propagated(slopes, recording)
end

function propagated(slopes::Vector{Float64}, recording::Recording)
    junctions = recording.tape.junctions
    last = length(junctions)
    for (before, step) in Iterators.reverse(recording.tape.steps)
        propagate!(slopes, junctions, before+1:last)
        step.output === nothing || pull_back!(slopes, step, tangent(slopes, step.output))
        last = before
    end
    propagate!(slopes, junctions, 1:last)
    return tangent(slopes, recording.inputs)
end

function propagate!(slopes::Vector{Float64}, junctions::Vector{Junction}, nodes::UnitRange{Int})
    for node in reverse(nodes)
        junction, slope = junctions[node], slopes[node]
        junction.left == 0 && continue
        slopes[junction.left] += times(slope, junction.left_scale)
        slopes[junction.right] += times(slope, junction.right_scale)
    end
end

chain(o::Reverse, terms::Tuple{Term,Vararg{Term}}, y) = tagged(key(o), y, total_share!(o, terms...))

total_share!(::Reverse, term::Term) = Share(term.tag.node, times(term.tag.scale, Float64(term.slope)))

function total_share!(o::Reverse, term::Term, others::Term...)
    left, right = total_share!(o, term), total_share!(o, others...)
    return new_node!(o, Junction(left.node, right.node, left.scale, right.scale))
end

function chain_rrule(o::Reverse, f, back, inputs::Tuple, y)
    before = length(o.junctions)
    active = activated(_ -> new_source!(o), o, y)
    push!(o.steps, before => RuleStep(f, back, inputs, layout(o, active)))
    return active
end

share_of(o::Reverse, x) = x isa Tagged{<:Any,key(o)} ? getfield(x, :metadata) : NO_SHARE

function place_of(o::Reverse, x)
    a = plain(key(o), x)
    a isa Array || return share_of(o, x)
    return shadow(o, a) === nothing ? nothing : Share[share_of(o, loaded(o, a, i, a[i])) for i in eachindex(a)]
end

# Tangents are only read for floats that have a node of their own.
slope_at(slopes::Vector{Float64}, share::Share, ::Int) = share.node == 0 ? 0.0 : slopes[share.node]
slope_at(slopes::Vector{Float64}, shares::Vector{Share}, i::Int) = slope_at(slopes, shares[i], 1)

add_slope!(slopes::Vector{Float64}, shares::Vector{Share}, i::Int, dx::Float64) = add_slope!(slopes, shares[i], 1, dx)

function add_slope!(slopes::Vector{Float64}, share::Share, ::Int, dx::Float64)
    share.node == 0 || (slopes[share.node] += times(dx, share.scale))
    return
end
