# Rules that rewrite patterns of calls within one method.

export @rule, rewrite!

# A pattern is one of these two, or else a constant.
struct CallPattern
    parts::Tuple
end

struct Wildcard
    name::Symbol
    type::Type
end

"What `@rule` makes."
struct Rule
    pattern::CallPattern
    replacement::Any
    text::String
end

Base.show(io::IO, rule::Rule) = print(io, "@rule ", rule.text)

"""
`@rule log(exp(~x)) => ~x` is a rule for `rewrite!` and `Rewrite`. `~x` matches any operand, the same one if repeated,
and `~x::T` one that is inferred to be a `T`. Anything else but a call is evaluated now, and matches that constant.
"""
macro rule(code)
    isexpr(code, :call, 3) && code.args[1] === :(=>) || throw(ArgumentError("`@rule` takes `pattern => replacement`"))
    left, right = code.args[2], code.args[3]
    isexpr(left, :call) && !is_wildcard(left) || throw(ArgumentError("the pattern of a rule must be a call, not `$left`"))
    names = Symbol[]
    return :(Rule($(pattern_code(left, names, true)), $(pattern_code(right, names, false)), $(string(code))))
end

is_wildcard(code) = isexpr(code, :call, 2) && code.args[1] === :~

function pattern_code(code, names::Vector{Symbol}, binds::Bool)
    if is_wildcard(code)
        name, type = isexpr(code.args[2], :(::), 2) ? code.args[2].args : (code.args[2], Any)
        name isa Symbol || throw(ArgumentError("`~` must be followed by a name, not `$name`"))
        binds ? push!(names, name) : name in names || throw(ArgumentError("`~$name` does not occur in the pattern"))
        return :(Wildcard($(QuoteNode(name)), $(esc(type))))
    end
    isexpr(code, (:kw, :parameters, :...)) && throw(ArgumentError("a rule cannot have keywords or splats"))
    isexpr(code, :call) && return :(CallPattern(($((pattern_code(part, names, binds) for part in code.args)...),)))
    mentions_wildcard(code) && throw(ArgumentError("a rule is made of calls, so write `$code` as one"))
    return esc(code)
end

mentions_wildcard(code) = is_wildcard(code) || code isa Expr && any(mentions_wildcard, code.args)

# The operands that the wildcards stand for, and the calls that were matched, outermost first.
struct Found
    operands::Dict{Symbol,Any}
    calls::Vector{Variable}
end

function matches!(found::Found, ir::IR, pattern::CallPattern, operand)
    operand isa Variable || return false
    expr = ir[operand].expr
    iscall(expr) && length(expr.args) == length(pattern.parts) || return false
    push!(found.calls, operand)
    return all(i -> matches!(found, ir, pattern.parts[i], expr.args[i]), eachindex(expr.args))
end

function matches!(found::Found, ir::IR, wildcard::Wildcard, operand)
    operand isa Expr && return false
    T = exprtype(ir, operand)
    fits = wildcard.type === Any || T !== Union{} && T <: wildcard.type
    return fits && get!(found.operands, wildcard.name, operand) === operand
end

matches!(::Found, ::IR, constant, operand) = operand === constant

instantiate(pattern::CallPattern, found::Found) = xcall(map(part -> instantiate(part, found), pattern.parts)...)
instantiate(wildcard::Wildcard, found::Found) = found.operands[wildcard.name]
instantiate(constant, ::Found) = QuoteNode(constant)

function apply!(ir::IR, v::Variable, rule::Rule)
    found = Found(Dict{Symbol,Any}(), Variable[])
    matches!(found, ir, rule.pattern, v) || return false
    ir_is_given(ir) && remark(ir, "applied $(rule.text)"; line = ir[v].line)
    replacement = instantiate(rule.replacement, found)
    if rule.replacement isa CallPattern
        ir[v] = replacement
    else
        delete!(replace!(ir, v => replacement), v)
    end
    for inner in found.calls[2:end]
        haskey(ir, inner) || continue
        # Inlining leaves the variable of a call behind, as another name for its result.
        foreach(user -> ir[user].expr === inner && !isused(ir, user) && delete!(ir, user), uses(ir, inner))
        isused(ir, inner) || delete!(ir, inner)
    end
    return true
end

asks_for_type(pattern::CallPattern) = any(asks_for_type, pattern.parts)
asks_for_type(pattern) = pattern isa Wildcard && pattern.type !== Any

"""
`rewrite!(ir, rules...)` applies rules, earlier ones first, until none matches, and returns `ir`. A matched inner call
that has no other use is deleted. Rules that never come to an end throw `OverlayError`.
"""
function rewrite!(ir::IR, rules::Rule...)
    any(rule -> !has_fixed_callee(rule.pattern) || !isempty(callsites(ir, rule.pattern.parts[1])), rules) || return ir
    most_passes, largest = 100 + length(ir), 1000 + 100 * length(ir)
    for _ in 1:most_passes
        changed = false
        for (v, st) in ir
            iscall(st) || continue
            changed |= any(rule -> may_match(rule.pattern, st.expr) && apply!(ir, v, rule), rules)
        end
        changed || return ir
        length(ir) > largest && break
        any(rule -> asks_for_type(rule.pattern), rules) && infer!(ir)
    end
    throw(OverlayError("these rules keep rewriting `$(nameof(ir))`: " * join((rule.text for rule in rules), "; ")))
end

has_fixed_callee(pattern::CallPattern) = !(pattern.parts[1] isa Union{Wildcard,CallPattern})
may_match(pattern::CallPattern, call::Expr) = pattern.parts[1] === call.args[1] || !has_fixed_callee(pattern)
