# Reverse mode as a transformation of IR after inlining.
#
# Each method becomes two functions. The forward one is the method itself, and also saves on stacks what the reverse one
# needs: the path that it took, partial derivatives, indices and shadows. The reverse one visits the same blocks in the
# opposite order, and moves adjoints from results to operands.
# If any method can't be transformed, the whole gradient is recorded on a tape.

# The two functions for a method. They are `nothing` while it is being transformed.
# `forward(f, args..., run)` is the result. `reverse(dy)` is the tuple of the adjoints of `f` and the arguments.
mutable struct Derived
    forward::Any
    reverse::Any
    # No adjoint goes through it, so the method itself will do.
    is_inert::Bool
end

# All that has been derived for the gradient of one call.
mutable struct Derivation
    # By the types of a call, and by which of its operands are active.
    const methods::Vector{Tuple{Tuple,Vector{Bool},Derived}}
    const stacks::Vector{Stack}
    entry::Union{Nothing,Derived}
    # The adjoint of the result, in which the loss comes first.
    seed::Tuple
    obstacle::Union{Nothing,String}
    # The stacks serve one gradient at a time.
    is_busy::Bool

    Derivation() = new(Tuple{Tuple,Vector{Bool},Derived}[], Stack[], nothing, (), nothing, false)
end

struct NeedsTape <: Exception
    reason::String
end

# The constant in this code is made anew when a definition changes what the compiler has relied on.
@generated function derivation_slot(f, args)
    ir = IR()
    foreach(_ -> argument!(ir), 1:2)
    return!(ir, QuoteNode(Derivation()))
    return ir
end

call_spread(f, args::Tuple) = f(args...)

function derivation_for(f, args::Tuple)
    derivation = derivation_slot(f, args)::Derivation
    derivation.entry === nothing && derivation.obstacle === nothing && !derivation.is_busy &&
        out_of_line(derive_entry!, derivation, (typeof(call_spread), argument_type(f), typeof(args)))
    return derivation
end

# Inference doesn't follow this call, so code that is rarely needed isn't compiled with its caller.
out_of_line(f, args...) = Base.inferencebarrier(f)(args...)

function derive_entry!(derivation::Derivation, call::Tuple)
    derivation.is_busy = true
    try
        entry = derived!(derivation, call, [false, false, true])
        derivation.seed = ntuple(i -> i == 1 ? 1.0 : 0.0, width((returntype(marked_code(call)),)))
        derivation.entry = entry
    catch problem
        empty!(derivation.stacks)
        problem isa NeedsTape || rethrow()
        derivation.obstacle = problem.reason
    finally
        empty!(derivation.methods)
        derivation.is_busy = false
    end
end

function derived!(derivation::Derivation, call::Tuple, activity::Vector{Bool})
    for (other, other_activity, derived) in derivation.methods
        other === call && other_activity == activity && return derived
    end
    ir = marked_code(call)
    ir === nothing && throw(NeedsTape("it calls `$(call[1])`, whose code can't be read"))
    derived = Derived(nothing, nothing, false)
    push!(derivation.methods, (call, activity, derived))
    transform_method!(derived, Transformation(derivation, ir, activity))
    return derived
end

function compiled_gradient(f, args::Tuple)
    derivation = derivation_for(f, args)
    entry = derivation.entry
    (entry === nothing || derivation.is_busy) && return out_of_line(taped_gradient, f, args)::Tuple{Any,Any}
    run, inputs = Run(), located(args)
    foreach(x -> contains_itself(x) || add_shadows!(run, x), args)
    layouts = argument_layouts(run, inputs)
    y = run_both_passes!(derivation, entry, f, inputs, run)
    return y, tangent(run, layouts)
end

function run_both_passes!(derivation::Derivation, entry::Derived, f, inputs::Located, run::Run)
    derivation.is_busy = true
    try
        entry.is_inert && return f(inputs.value...)
        y = entry.forward(call_spread, f, inputs.value, run)
        for stack in derivation.stacks
            rewind!(stack)
        end
        seed = loss(y) isa IEEEFloat ? derivation.seed : map(zero, derivation.seed)
        shadow, skipped = inputs.place.shadow, width_of(typeof(f))
        adjoints = entry.reverse(seed)::NTuple{skipped + width_of(typeof(inputs.value)),Float64}
        for i in eachindex(shadow)
            shadow[i] = adjoints[skipped+i]
        end
        return y
    finally
        foreach(release!, derivation.stacks)
        derivation.is_busy = false
    end
end

rewind!(stack::Stack) = (stack.top = length(stack.items); nothing)

# The next gradient uses the room again, unless there is a lot of it.
const MOST_KEPT_RECORDS = 1 << 20

function release!(stack::Stack)
    is_large = length(stack.items) > MOST_KEPT_RECORDS
    empty!(stack.items)
    is_large && sizehint!(stack.items, 0)
    return
end
