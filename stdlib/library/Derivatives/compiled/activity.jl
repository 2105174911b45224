# Preparing a method's IR, and finding the values in it that may depend on the variables of the gradient.

# A value of the forward pass that the reverse pass reads from `slot`.
mutable struct Saved
    const value::Variable
    const type::Type
    const slot::Int
    # Whether a block other than its own reads it.
    is_shared::Bool
end

# The vectors are indexed by the numbers of blocks or of variables, and cover the IR as it was before any edit.
mutable struct Transformation
    const derivation::Derivation
    # This becomes the forward function.
    const ir::IR
    const back::IR
    # The blocks from which the method can return. The last is the only one that does.
    const live::Vector{Block}
    const is_live::Vector{Bool}
    const types::Vector{Type}
    const widths::Vector{Int}
    const homes::Vector{Int}
    const statements::Vector{Any}
    const is_active::Vector{Bool}
    const parameters::Vector{Variable}
    const run::Variable
    # By block: what is saved of the values that it defines.
    const saved::Vector{Vector{Saved}}
    # By variable: the slots that gather its adjoint from other blocks.
    const adjoint_slots::Vector{Union{Nothing,Vector{Int}}}
    # The shadows and extents that the forward pass looks up, by their object and what is asked of it.
    const lookups::Vector{Tuple{Any,Int,Variable}}
    # Whether the forward pass must run even if the reverse pass has nothing to do.
    shares_shadows::Bool
end

function Transformation(derivation::Derivation, ir::IR, activity::Vector{Bool})
    result_type = returntype(ir)
    is_live = returning_blocks(ir)
    exit = merge_returns!(ir)
    push!(is_live, true)
    result = arguments(exit)[1]
    live = filter(b -> is_live[b.id], blocks(ir))
    parameters = arguments(ir)
    run = argument!(ir)
    n = run.id
    types, homes, statements = fill!(Vector{Type}(undef, n), Any), zeros(Int, n), fill!(Vector{Any}(undef, n), nothing)
    for b in live
        for v in arguments(b)
            types[v.id], homes[v.id] = exprtype(ir, v), b.id
        end
        for (v, st) in b
            types[v.id], homes[v.id], statements[v.id] = st.type, b.id, st.expr
        end
    end
    types[result.id], types[run.id] = result_type, Run
    t = Transformation(derivation, ir, IR(), live, is_live, types, zeros(Int, n), homes, statements, fill(false, n),
        parameters, run, [Saved[] for _ in is_live], fill!(Vector{Union{Nothing,Vector{Int}}}(undef, n), nothing), [], false)
    measure!(t)
    find_active!(t, activity)
    return t
end

function returning_blocks(ir::IR)
    all_blocks = blocks(ir)
    is_live, waiting = fill(false, length(all_blocks)), filter(isreturn, all_blocks)
    any(b -> handler(b) !== nothing, all_blocks) && throw(NeedsTape("`$(nameof(ir))` has a `try`"))
    isempty(waiting) && throw(NeedsTape("`$(nameof(ir))` never returns"))
    while !isempty(waiting)
        b = pop!(waiting)
        is_live[b.id] || append!(waiting, predecessors(b))
        is_live[b.id] = true
    end
    return is_live
end

function merge_returns!(ir::IR)
    returning = filter(isreturn, blocks(ir))
    exit = block!(ir)
    return!(exit, argument!(exit))
    foreach(b -> branch!(b, exit, returnvalue(b)), returning)
    return exit
end

function refuse(t::Transformation, cause::String)
    throw(NeedsTape((nameof(t.ir) === :call_spread ? "the function " : "`$(nameof(t.ir))` ") * cause))
end

# An adjoint is a variable for each float, so the code grows with this.
const LARGEST_WIDTH = 64

function measure!(t::Transformation)
    for id in eachindex(t.types)
        T = t.types[id]
        (t.homes[id] == 0 || T === Int || T === Bool || T === Run) && continue
        expr = t.statements[id]
        if isexpr(expr, :without) && expr.args[1] === opaque_call
            refuse(t, "uses `$(expr.args[2])`")
        end
        is_laid_out((T,)) || !isused(t.ir, Variable(id)) || refuse(t, "has a value that is only known as $T")
        t.widths[id] = width((T,))
        t.widths[id] > LARGEST_WIDTH && refuse(t, "has a value with $(t.widths[id]) floats in it")
    end
end

# Whether the type says where the floats are that lie inline in a value, or with `is_deep` all that it leads to.
function is_laid_out(types::Tuple, is_deep::Bool = false)
    for T in reachable_types(types, is_deep)
        is_known = isconcretetype(T) ? !is_recursive((T,)) : T <: Array && !is_deep
        # A field of an unknown type is only a problem for code that reads or writes it, which is then refused.
        is_whole = is_deep || T === types[1] || types[1] isa Union && T in union_members(types[1])
        is_known || !is_whole || !may_hold_floats((T,)) || return false
    end
    return true
end

constant_of(operand) = operand isa QuoteNode ? operand.value : operand

function type_of(t::Transformation, operand)
    operand isa Variable && return t.types[operand.id]
    return operand isa Expr ? Union{} : argument_type(constant_of(operand))
end

width_of(t::Transformation, operand) = operand isa Variable ? t.widths[operand.id] : width((type_of(t, operand),))
is_active(t::Transformation, operand) = operand isa Variable && t.is_active[operand.id]

# Whether an operand may lead to floats in a mutable object. All of those count as active.
function reaches_heap(t::Transformation, operand)
    T = type_of(t, operand)
    return !isbitstype(T) && may_hold_floats((T,))
end

function find_active!(t::Transformation, activity::Vector{Bool})
    for (v, is_variable) in zip(t.parameters, activity)
        t.is_active[v.id] = is_variable && t.widths[v.id] > 0
    end
    has_grown = true
    while has_grown
        has_grown = false
        for b in t.live
            for v in keys(b)
                t.widths[v.id] > 0 && !t.is_active[v.id] && gives_active(t, t.statements[v.id]) || continue
                t.is_active[v.id] = has_grown = true
            end
            for way in branches(b)
                t.is_live[way.block] || continue
                for (v, passed) in zip(arguments(block(t.ir, way.block)), way.args)
                    t.widths[v.id] > 0 && !t.is_active[v.id] && is_active(t, passed) || continue
                    t.is_active[v.id] = has_grown = true
                end
            end
        end
    end
end

function gives_active(t::Transformation, expr)
    expr isa Expr || return is_active(t, expr)
    f = isempty(expr.args) ? nothing : expr.args[1]
    if expr.head === :primitive && (f === array_get || f === getfield)
        holder = type_of(t, expr.args[2])
        return is_active(t, expr.args[2]) || !isconcretetype(holder) || ismutabletype(holder)
    end
    any(operand -> is_active(t, operand), expr.args) && return true
    expr.head === :without && f === ruled_call && return any(operand -> reaches_heap(t, operand), expr.args)
    return (expr.head === :call || expr.head === :quiet) && !is_self_contained(t, expr)
end

# Whether a call stays within the library and away from mutable floats.
function is_self_contained(t::Transformation, call::Expr)
    return all(operand -> !is_active(t, operand) && is_library_data((type_of(t, operand),)), call.args)
end

function is_library_data((T,)::Tuple)
    T <: Union{String,Symbol} && return true
    T <: Type && return T isa DataType && !isempty(type_parameters(T)) && type_parameters(T)[1] <: Union{Base.BitInteger,IEEEFloat}
    isconcretetype(T) && !in_program(parentmodule(T)) || return false
    ismutabletype(T) && (!(T <: Array) || may_hold_floats((T,))) && return false
    for inner in part_types((T,))
        is_library_data((inner,)) || return false
    end
    return true
end
