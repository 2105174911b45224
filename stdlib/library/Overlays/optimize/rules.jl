# Applying rules to the IR of one method.

export rewrite!

function apply!(ir::IR, v::Variable, rule::Rule, declined::Set)
    found = Found(Dict{Symbol,Any}(), Variable[])
    matches!(found, ir, rule.pattern, v) || return false
    cause = obstacle(ir, found, rule.replacement isa CallPattern)
    if cause !== nothing
        ir_is_given(ir) && !((v, rule.text) in declined) && remark(ir, "$(rule.text): $cause"; line = ir[v].line, applied = false)
        push!(declined, (v, rule.text))
        return false
    end
    ir_is_given(ir) && remark(ir, "applied $(rule.text)"; line = ir[v].line)
    for (name, operand) in collect(found.operands)
        # A part of a broadcast is no array until it is materialized.
        call = written_call(ir, operand)
        call !== nothing && call[1] === broadcasted && (found.operands[name] = insert!(ir, v, Expr(:quiet, materialize, operand)))
    end
    replacement = instantiate(rule.replacement, found)
    if rule.replacement isa CallPattern
        ir[v] = replacement
    else
        delete!(replace!(ir, v => replacement), v)
    end
    foreach(inner -> delete_if_unused!(ir, inner), found.calls[2:end])
    return true
end

function delete_if_unused!(ir::IR, v::Variable)
    haskey(ir, v) || return
    # Inlining leaves the variable of a call behind, as another name for its result.
    foreach(user -> ir[user].expr === v && !isused(ir, user) && delete!(ir, user), uses(ir, v))
    isused(ir, v) || delete!(ir, v)
end

# Why the matched calls can't all be done at the place of the outermost, or `nothing` if they can.
# With `redoes_work`, what takes their place may compute the inner ones again.
function obstacle(ir::IR, found::Found, redoes_work::Bool)
    outer, inner = found.calls[1], found.calls[2:end]
    isempty(inner) && return nothing
    if redoes_work
        all(v -> is_used_only_by(ir, v, found.calls), inner) || return "an inner result is needed elsewhere too"
        is_in_other_loop(ir, outer, inner) && return "that would move work into a loop"
    end
    can_change(operand) = !is_frozen(exprtype(ir, operand))
    is_sensitive = any(can_change, inner) || any(can_change, values(found.operands)) || redoes_work && any(v -> effects(ir, v).reads, inner)
    is_sensitive || return nothing
    others = setdiff(reduce(vcat, (statements_between(ir, v, outer) for v in inner)), found.calls)
    at = findfirst(answer -> answer[1], ir_mutations(ir, others))
    return at === nothing ? nothing : "line $(ir[others[at]].line) may change what the calls read"
end

is_frozen(T::Type) = isbitstype(T) || T <: Union{String,Symbol,Type}

function is_used_only_by(ir::IR, v::Variable, users::Vector{Variable})
    is_leftover(user) = ir[user].expr === v && !isused(ir, user)
    all(user -> user in users || is_leftover(user), uses(ir, v)) || return false
    is_result(b) = (result = ir_result(ir, b.id); result !== nothing && result[1] === v)
    return !any(b -> is_result(b) || any(way -> way.condition === v || any(arg -> arg === v, way.args), branches(b)), blocks(ir))
end

function is_in_other_loop(ir::IR, outer::Variable, inner::Vector{Variable})
    return any(ids -> block(ir, outer).id in ids && any(v -> !(block(ir, v).id in ids), inner), ir_loops(ir))
end

# The statements that may run after `first` and before `last`, which it dominates.
function statements_between(ir::IR, first::Variable, last::Variable)
    start, stop = block(ir, first), block(ir, last)
    after, before = keys(start)[findfirst(==(first), keys(start))+1:end], keys(stop)[1:findfirst(==(last), keys(stop))-1]
    start == stop && return intersect(after, before)
    sources(b) = vcat(predecessors(b), filter(other -> handler(other) == b, blocks(ir)))
    crossed, waiting = Block[], sources(stop)
    while !isempty(waiting)
        b = pop!(waiting)
        (b == start || b in crossed) && continue
        push!(crossed, b)
        append!(waiting, sources(b))
    end
    return vcat(after, before, map(keys, crossed)...)
end

# A rule would turn the body of a function that it rewrites to into a call of itself.
# Any of the library's methods may be part of such a body.
function applies_within(rule::Rule, ir::IR)
    rule.replacement isa CallPattern || return true
    in_program(parentmodule(ir)) || return false
    F = ir_is_given(ir) && !isblock(ir) ? argtypes(ir)[1] : Any
    return !(isdefined(F, :instance) && names_callee(rule.replacement, F.instance) && !names_callee(rule.pattern, F.instance))
end

"""
`rewrite!(ir, rules...)` applies rules, earlier ones first, until none matches, and returns `ir`. A matched inner call
that has no other use is deleted. A rule is declined where it would repeat work, or move it across a mutation.
Rules that never come to an end throw `OverlayError`.
"""
function rewrite!(ir::IR, given::Rule...)
    rules = Rule[rule for rule in given if !ir_is_given(ir) || applies_within(rule, ir)]
    any(rule -> !has_plain_callee(rule.pattern) || !isempty(callsites(ir, rule.pattern.parts[1])), rules) || return ir
    most_passes, largest, declined = 100 + length(ir), 1000 + 100 * length(ir), Set{Tuple{Variable,String}}()
    for _ in 1:most_passes
        changed = false
        for (v, st) in ir
            isexpr(st.expr, (:call, :quiet)) || continue
            changed |= any(rule -> may_match(rule.pattern, st.expr) && apply!(ir, v, rule, declined), rules)
        end
        changed || return ir
        length(ir) > largest && break
        any(rule -> asks_for_type(rule.pattern), rules) && infer!(ir)
    end
    throw(OverlayError("these rules keep rewriting `$(nameof(ir))`: " * join((rule.text for rule in rules), "; ")))
end

# Whether the pattern only matches a `:call` of its own first part.
has_plain_callee(pattern::CallPattern) = !(pattern.parts[1] isa Union{Wildcard,CallPattern,typeof(materialize),typeof(^)})
may_match(pattern::CallPattern, call::Expr) = pattern.parts[1] === call.args[1] || !has_plain_callee(pattern)
