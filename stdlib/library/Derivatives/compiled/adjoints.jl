# The reverse of one block: the adjoints of its values, and the values of the forward pass that it needs.

# An operand of the reverse function for each float, or `nothing` for a zero.
const Adjoints = Vector{Any}

struct Reversal
    t::Transformation
    source::Block
    # The block of the reverse function that is being filled.
    target::Block
    # What this block has added to the adjoints of variables. Those of other blocks go into slots at its end.
    pending::Vector{Pair{Variable,Adjoints}}
    # The operands that stand for values of the forward pass.
    recalled::Vector{Pair{Variable,Any}}
end

primitive(f, args...) = Expr(:primitive, f, args...)
emit!(r::Reversal, code::Expr) = push!(r.target, code)

zero_adjoints(count::Int) = fill!(Adjoints(undef, count), nothing)
is_zero(adjoints::Adjoints) = all(isnothing, adjoints)

# Unlike `0.0`, adding this changes no float, so the compiler drops the addition.
const NO_ADJOINT = -0.0

operands_of(adjoints::Adjoints) = Any[something(dx, NO_ADJOINT) for dx in adjoints]

function position_of(v::Variable, entries::Vector{<:Pair})
    for at in length(entries):-1:1
        entries[at].first === v && return at
    end
    return 0
end

# A value of a union's member has fewer floats than the union, and they come first.
function accumulate!(r::Reversal, operand, adjoints::Adjoints, offset::Int = 0)
    is_active(r.t, operand) && !is_zero(adjoints) || return
    at = position_of(operand, r.pending)
    total = at == 0 ? push!(r.pending, operand => zero_adjoints(r.t.widths[operand.id]))[end].second : r.pending[at].second
    for k in 1:min(length(adjoints), length(total) - offset)
        dx, before = adjoints[k], total[offset+k]
        dx === nothing || (total[offset+k] = before === nothing ? dx : emit!(r, primitive(add_float, before, dx)))
    end
end

function slots_of(t::Transformation, v::Variable)
    t.adjoint_slots[v.id] === nothing && (t.adjoint_slots[v.id] = Int[slot!(t.back) for _ in 1:t.widths[v.id]])
    return t.adjoint_slots[v.id]::Vector{Int}
end

# The whole adjoint of `v`, at its definition. The blocks that use `v` have been reversed by then, since they come later.
function take_adjoints!(r::Reversal, v::Variable)
    t = r.t
    t.is_active[v.id] || return zero_adjoints(t.widths[v.id])
    slots = t.adjoint_slots[v.id]
    if slots !== nothing
        accumulate!(r, v, Any[emit!(r, Expr(:load, slot)) for slot in slots])
        foreach(slot -> emit!(r, Expr(:store, slot, NO_ADJOINT)), slots)
    end
    at = position_of(v, r.pending)
    return at == 0 ? zero_adjoints(t.widths[v.id]) : popat!(r.pending, at).second
end

function add_to_slots!(t::Transformation, b::Block, v::Variable, adjoints::Adjoints)
    for (slot, dx) in zip(slots_of(t, v), adjoints)
        dx === nothing || push!(b, Expr(:store, slot, primitive(add_float, Expr(:load, slot), dx)))
    end
end

# An operand of the reverse function with the value that `operand` had in the forward pass.
function recall!(r::Reversal, operand)
    operand isa Variable || return operand
    at = position_of(operand, r.recalled)
    at == 0 || return r.recalled[at].second
    t, expr = r.t, r.t.statements[operand.id]
    found = is_worth_recomputing(t, operand) ? emit!(r, primitive(expr.args[1], recall!(r, expr.args[2]), recall!(r, expr.args[3]))) :
            recall!(r, operand, t.types[operand.id], t.homes[operand.id])
    push!(r.recalled, operand => found)
    return found
end

# An index such as `i + 1` or `i + offset` needs no room of its own on the stack.
function is_worth_recomputing(t::Transformation, v::Variable)
    expr = t.statements[v.id]
    isexpr(expr, :primitive, 3) && t.types[v.id] === Int || return false
    f = expr.args[1]
    is_outside(operand) = !(operand isa Variable) || t.homes[operand.id] != t.homes[v.id]
    return (f === add_int || f === sub_int || f === mul_int) && (is_outside(expr.args[2]) || is_outside(expr.args[3]))
end

# This form also takes a variable that the transformation has added to the block `home`.
function recall!(r::Reversal, v::Variable, T::Type, home::Int)
    saved = saved!(r.t, v, T, home)
    saved.is_shared |= home != r.source.id
    return emit!(r, Expr(:load, saved.slot))
end

function saved!(t::Transformation, v::Variable, T::Type, home::Int)
    for saved in t.saved[home]
        saved.value === v && return saved
    end
    return push!(t.saved[home], Saved(v, T, slot!(t.back), false))[end]
end

# Adds code to the forward pass after `v`, and recalls its result.
computed_after!(r::Reversal, v::Variable, code::Expr, T::Type) = recall!(r, insertafter!(r.t.ir, v, code), T, r.source.id)

# The variable for an extent of an array, or with 0 for the shadow of an object. It is looked up where that is defined.
function lookup!(t::Transformation, object, dimension::Int)
    for (other, asked, v) in t.lookups
        other === object && asked == dimension && return v
    end
    code = dimension == 0 ? xcall(shadow_of, t.run, object) : primitive(array_size, object, dimension)
    v = object isa Variable ? insertafter!(t.ir, object, code) : pushfirst!(t.ir, code)
    push!(t.lookups, (object, dimension, v))
    return v
end

function recall_lookup!(r::Reversal, object, dimension::Int)
    v = lookup!(r.t, object, dimension)
    at = position_of(v, r.recalled)
    at == 0 || return r.recalled[at].second
    found = recall!(r, v, dimension == 0 ? Shadow : Int, object isa Variable ? r.t.homes[object.id] : 1)
    push!(r.recalled, v => found)
    return found
end

recall_shadow!(r::Reversal, object) = recall_lookup!(r, object, 0)

function scaled!(r::Reversal, dy, factor)
    is_harmless = factor isa Float64 && isfinite(factor) && !iszero(factor)
    return emit!(r, is_harmless ? primitive(mul_float, dy, factor) : xcall(times, dy, factor))
end

function recall_float!(r::Reversal, operand)
    operand isa Variable || return Float64(operand)
    found = recall!(r, operand)
    return r.t.types[operand.id] === Float64 ? found : emit!(r, xcall(Float64, found))
end
