# The patterns of rules: what `@rule` makes of its code, and how that is matched against IR.

export @rule

# A pattern is one of these two, or else a constant. A broadcast is the calls that it is lowered to.
struct CallPattern
    parts::Tuple
    keywords::NamedTuple
end

struct Wildcard
    name::Symbol
    # A type for the operand, or a predicate for its constant value.
    condition::Any
end

"What `@rule` makes."
struct Rule
    pattern::CallPattern
    replacement::Any
    text::String
end

Base.show(io::IO, rule::Rule) = print(io, "@rule ", rule.text)

"""
`@rule log(exp(~x)) => ~x` is a rule for `rewrite!` and `Rewrite`. `~x` matches any operand, the same one if repeated.
`~x::T` matches one that is inferred to be a `T`, and `~x::p` a constant for which the function `p` is true.
Calls may have dots and keywords. Indexing, `'` and reading a field count as calls.
Anything else is evaluated now, and matches that constant.
"""
macro rule(code)
    isexpr(code, :call, 3) && code.args[1] === :(=>) || throw(ArgumentError("`@rule` takes `pattern => replacement`"))
    left, right = as_calls(code.args[2]), as_calls(code.args[3])
    isexpr(left, :call) && !is_wildcard(left) || throw(ArgumentError("the pattern of a rule must be a call, not `$left`"))
    names = Symbol[]
    return :(Rule($(pattern_code(left, names, true)), $(pattern_code(right, names, false)), $(string(code))))
end

is_wildcard(code) = isexpr(code, :call, 2) && code.args[1] === :~
mentions_wildcard(code) = is_wildcard(code) || code isa Expr && any(mentions_wildcard, code.args)

# Spells the syntax that stands for calls as those calls.
function as_calls(code, is_in_broadcast::Bool = false)
    mentions_wildcard(code) || return code
    if is_wildcard(code)
        # `~a[i]` parses as `~(a[i])`, and `~a^2` as `~(a^2)`.
        inner = code.args[2]
        isexpr(inner, :call, 3) && inner.args[1] in (:^, :.^) &&
            return as_calls(Expr(:call, inner.args[1], :(~$(inner.args[2])), inner.args[3]), is_in_broadcast)
        isexpr(inner, (:ref, Symbol("'"), :.)) || return code
        return as_calls(Expr(inner.head, :(~$(inner.args[1])), inner.args[2:end]...))
    end
    dotted = dotted_parts(code)
    if dotted !== nothing
        tree = Expr(:call, broadcasted, (as_calls(part, true) for part in dotted)...)
        return is_in_broadcast ? tree : Expr(:call, materialize, tree)
    end
    call = as_call(code)
    return Expr(call.head, map(as_calls, call.args)...)
end

function dotted_parts(code::Expr)
    isexpr(code, :., 2) && isexpr(code.args[2], :tuple) && return Any[code.args[1], code.args[2].args...]
    name = isexpr(code, :call) && code.args[1] isa Symbol ? string(code.args[1]) : ""
    return startswith(name, '.') && name != ".." ? Any[Symbol(name[2:end]), code.args[2:end]...] : nothing
end

function pattern_code(code, names::Vector{Symbol}, binds::Bool)
    if is_wildcard(code)
        name, condition = isexpr(code.args[2], :(::), 2) ? code.args[2].args : (code.args[2], Any)
        name isa Symbol || throw(ArgumentError("`~` must be followed by a name, not `$name`"))
        binds ? push!(names, name) : name in names || throw(ArgumentError("`~$name` does not occur in the pattern"))
        return :(Wildcard($(QuoteNode(name)), $(esc(condition))))
    end
    isexpr(code, :...) && throw(ArgumentError("a rule cannot have splats"))
    isexpr(code, :call) && return call_pattern_code(code.args, names, binds)
    mentions_wildcard(code) && throw(ArgumentError("a rule is made of calls, so write `$code` as one"))
    return esc(code)
end

function call_pattern_code(args::Vector{Any}, names::Vector{Symbol}, binds::Bool)
    parts, keys, patterns = Any[], Symbol[], Any[]
    for arg in args
        isexpr(arg, (:parameters, :kw)) || (push!(parts, pattern_code(arg, names, binds)); continue)
        for keyword in (arg.head === :kw ? (arg,) : arg.args)
            isexpr(keyword, :kw, 2) || throw(ArgumentError("a keyword in a rule is written `name = pattern`"))
            push!(keys, keyword.args[1])
            push!(patterns, pattern_code(keyword.args[2], names, binds))
        end
    end
    return :(CallPattern(($(parts...),), NamedTuple{$(Tuple(keys))}(($(patterns...),))))
end

# The operands that the wildcards stand for, and the calls that were matched, outermost first.
struct Found
    operands::Dict{Symbol,Any}
    calls::Vector{Variable}
end

is_broadcast_step(f) = f === broadcasted || f === materialize

# The callee and the arguments of a call as the program wrote it, or `nothing` for any other statement.
function written_call(ir::IR, operand)
    expr = operand isa Variable ? ir[operand].expr : nothing
    isexpr(expr, (:call, :quiet)) || return nothing
    f, args = expr.args[1], expr.args
    if (f === literal_pow || f === broadcasted_power) && length(args) == 4 && exprtype(ir, args[4]) <: Val
        exponent = type_parameters(exprtype(ir, args[4]))[1]
        return f === literal_pow ? Any[args[2], args[3], exponent] : Any[broadcasted, args[2], args[3], exponent]
    end
    return expr.head === :call || is_broadcast_step(f) ? args : nothing
end

function matches!(found::Found, ir::IR, pattern::CallPattern, operand)
    call = written_call(ir, operand)
    call === nothing && return false
    push!(found.calls, operand)
    # A part of a broadcast may have been computed in a statement of its own.
    pattern.parts[1] === broadcasted && call[1] === materialize && return matches!(found, ir, pattern, call[2])
    positional, keywords = filter(arg -> !isexpr(arg, :kw), call), filter(arg -> isexpr(arg, :kw), call)
    length(positional) == length(pattern.parts) && length(keywords) == length(pattern.keywords) || return false
    has_match(name, operand) = haskey(pattern.keywords, name) && matches!(found, ir, pattern.keywords[name], operand)
    all(i -> matches!(found, ir, pattern.parts[i], positional[i]), eachindex(positional)) || return false
    return all(keyword -> has_match(keyword.args...), keywords)
end

function matches!(found::Found, ir::IR, wildcard::Wildcard, operand)
    operand isa Expr && return false
    T, condition = exprtype(ir, operand), wildcard.condition
    fits = condition isa Type ? condition === Any || T !== Union{} && T <: condition :
           !(operand isa Variable) && condition(operand isa QuoteNode ? operand.value : operand)
    return fits && get!(found.operands, wildcard.name, operand) === operand
end

matches!(::Found, ::IR, constant, operand) = operand === constant

function instantiate(pattern::CallPattern, found::Found)
    keywords = (Expr(:kw, name, instantiate(part, found)) for (name, part) in pairs(pattern.keywords))
    head = is_broadcast_step(pattern.parts[1]) ? :quiet : :call
    return Expr(head, map(part -> instantiate(part, found), pattern.parts)..., keywords...)
end

instantiate(wildcard::Wildcard, found::Found) = found.operands[wildcard.name]
instantiate(constant, ::Found) = QuoteNode(constant)

subpatterns(pattern::CallPattern) = (pattern.parts..., values(pattern.keywords)...)

asks_for_type(pattern::CallPattern) = any(asks_for_type, subpatterns(pattern))
asks_for_type(pattern) = pattern isa Wildcard && pattern.condition isa Type && pattern.condition !== Any

names_callee(pattern, f) = pattern isa CallPattern && any(part -> part === f || names_callee(part, f), subpatterns(pattern))
