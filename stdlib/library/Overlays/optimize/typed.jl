# What an `optimize` hook can ask about typed IR, beyond its statements.

export infer!, callee, inline!, effects, mutates, may_alias, loops

"`infer!(ir)` works out the types afresh, after edits have left statements without them."
infer!(ir::IR) = (ir_infer!(ir); ir)

"`callee(ir, v)` is the IR that `inline!(ir, v)` would put in place of a call, or `nothing`."
callee(ir::IR, v::Variable) = ir_callee(ir, v)

"""
`inline!(ir, v)` puts a method's body in place of the call `v`, and says whether it could. It can't if the argument types
leave the method open, the method is a primitive, a hook applies to the call, or the call has splats or keywords.
"""
inline!(ir::IR, v::Variable) = ir_inline!(ir, v)

"What a statement may do: read what can change, write anything, or throw."
struct Effects
    reads::Bool
    writes::Bool
    throws::Bool
end

"`effects(ir, v)` tells what a statement and all that it calls may do. What inference can't follow may do anything."
effects(ir::IR, v::Variable) = Effects(ir_effects(ir, v)...)

"`mutates(ir, v)` says whether a statement may change anything that existed before it. Filling a new array is no change."
mutates(ir::IR, v::Variable) = ir_mutations(ir, [v])[1][1]::Bool

"""
`may_alias(ir, a, b)` says whether two operands may be the same mutable object, or arrays with the same elements.
It is false if their types rule that out, or if one is made after the other exists.
"""
function may_alias(ir::IR, a, b)
    A, B = exprtype(ir, a), exprtype(ir, b)
    (is_frozen(A) || is_frozen(B)) && return false
    a === b && return true
    isconcretetype(A) && isconcretetype(B) && ismutabletype(A) && ismutabletype(B) || return true
    (A <: Array && B <: Array ? eltype(A) === eltype(B) : A === B) || return false
    return !is_made_after(ir, a, b) && !is_made_after(ir, b, a)
end

function is_made_after(ir::IR, v, other)
    v isa Variable && haskey(ir, v) && ir_mutations(ir, [v])[1][2] || return false
    other isa Variable || return true
    home, other_home = block(ir, v), block(ir, other)
    home == other_home || return dominates(other_home, home)
    return something(findfirst(==(other), keys(home)), 0) < findfirst(==(v), keys(home))
end

"""
A loop: its `header`, its `blocks`, its `depth` from 1, whether it is `innermost`, and its `line`.
For a `for` over a range, `range` is the operand that holds it, and otherwise `nothing`.
"""
struct Loop
    header::Block
    blocks::Vector{Block}
    depth::Int
    innermost::Bool
    line::Int
    range::Any
end

"`loops(ir)` lists the loops, outermost first."
function loops(ir::IR)
    found = Vector{Int}[ids for ids in ir_loops(ir)]
    described = Loop[]
    for ids in found
        members = Block[Block(ir, id) for id in ids]
        depth, innermost = count(other -> ids[1] in other, found), count(other -> other[1] in ids, found) == 1
        push!(described, Loop(members[1], members, depth, innermost, loop_source(members)...))
    end
    return sort!(described; by = loop -> loop.depth)
end

# The line and the range. A `for` loop steps with `iterate(items, state)`, and the state is an argument of its header.
function loop_source(members::Vector{Block})
    header = members[1]
    for b in Iterators.reverse(members), (_, st) in b
        expr = st.expr
        if isexpr(expr, (:call, :quiet), 3) && expr.args[1] === iterate && any(v -> v === expr.args[3], arguments(header))
            T = exprtype(header.ir, expr.args[2])
            return st.line, T !== Union{} && T <: AbstractRange ? expr.args[2] : nothing
        end
    end
    lines = vcat(Int[st.line for (_, st) in header], Int[branch.line for branch in branches(header)])
    return get(filter(>(0), lines), 1, 0), nothing
end

Base.show(io::IO, loop::Loop) = print(io, "loop at line ", loop.line, " with the blocks ", [b.id for b in loop.blocks])
