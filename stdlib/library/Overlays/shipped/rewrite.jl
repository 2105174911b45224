# An optimization that is made of rules.

export Rewrite

"""
`Rewrite(rules...; inline = false)` is an overlay that applies `@rule`s. With `inline = true` it first inlines the
program's small methods that no pattern names, so that a pattern can span calls.
"""
struct Rewrite <: Overlay
    rules::Tuple{Vararg{Rule}}
    inline::Bool
    Rewrite(rules::Rule...; inline::Bool = false) = new(rules, inline)
end

const INLINING_DEPTH = 3
const MOST_INLINED_STATEMENTS = 30

function optimize(o::Rewrite, ir)
    o.inline && inline_small_methods!(f -> any(rule -> names_callee(rule.pattern, f), o.rules), ir)
    return rewrite!(ir, o.rules...)
end

function inline_small_methods!(is_kept, ir::IR)
    for _ in 1:INLINING_DEPTH
        inline_once!(is_kept, ir) || break
    end
end

function inline_once!(is_kept, ir::IR)
    changed = false
    for (v, st) in ir
        iscall(st) && !is_kept(st.expr.args[1]) || continue
        body = callee(ir, v)
        is_small = body !== nothing && in_program(parentmodule(body)) && length(body) <= MOST_INLINED_STATEMENTS
        changed |= is_small && inline!(ir, v)
    end
    return changed
end

Base.show(io::IO, o::Rewrite) = print(io, "Rewrite(", join(o.rules, ", "), o.inline ? "; inline=true)" : ")")
