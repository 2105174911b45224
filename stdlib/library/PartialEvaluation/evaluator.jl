# Online partial evaluation of lowered IR.
#
# A statement whose operands are known is run now, and any other is copied to the residual code.
# A call of the program's own method is unfolded in place.
# A block is copied once for each combination of known values that it is reached with, which unrolls loops.

export specialize, residual, Unknown

"`Unknown{T}()` stands for an argument of the type `T` whose value comes later. `Unknown()` is one of any type."
struct Unknown{T} end

Unknown() = Unknown{Any}()

"""
`specialize(f, args...)` is a function of the `Unknown` arguments that does what `f` does with all of them.
What depends on the other arguments alone is computed now, so neither `f` nor anything else may change those.
"""
specialize(f, args...) = func(residual(f, args...))

"`residual(f, args...)` is the IR of `specialize(f, args...)`."
function residual(f, args...)
    codes, behaviours = Dict{Any,Union{Nothing,Code}}(), Dict{Any,Behaviour}()
    while true
        e = Evaluator(IR(), codes, behaviours, Any[])
        entry = block(e.ir, 1)
        call = Any[from_constant(f), (given(entry, x) for x in args)...]
        try
            foreach(((b, result),) -> return!(b, code_for(result)), evaluate_call!(e, entry, :call, call))
            return e.ir
        catch problem
            problem isa StartAgain || rethrow()
        end
    end
end

given(::Block, x) = Known(x)
given(b::Block, ::Unknown{T}) where {T} = Residual(push!(b, Expr(:primitive, typeassert, argument!(b), T)), T)

struct Code
    ir::IR
    static_parameters::Vector{Any}
    is_variadic::Bool
    # By block: the variables whose values it or a later block needs, with its own arguments first.
    live::Vector{Vector{Variable}}
    # The arguments of blocks that take too many values to stay known.
    generalized::Set{Variable}
end

struct Evaluator
    ir::IR
    codes::Dict{Any,Union{Nothing,Code}}
    behaviours::Dict{Any,Behaviour}
    # The signatures of the calls that are being unfolded.
    unfolding::Vector{Any}
end

struct StartAgain <: Exception end

const MOST_COPIES_OF_BLOCK = 1000
const MOST_BLOCKS = 20_000
const DEEPEST_UNFOLDING = 200
const MOST_RESULTS = 4

# The code of the program's method that takes every call of these types, if it can be unfolded.
function code_for_call(types::Vector{Any})
    call = Tuple{types...}
    candidates = filter(ir -> signature(ir) !== nothing, lowered_code(call))
    (length(candidates) == 1 && call <: signature(candidates[1]) && in_program(parentmodule(candidates[1]))) || return nothing
    ir = candidates[1]
    declared, static_parameters = ir_signature(ir)
    is_plain(expr) = !isexpr(expr, (:load, :store, :with, :without, :latestworld)) &&
                     !(isexpr(expr, :static) && expr.args[1] > length(static_parameters))
    all(b -> handler(b) === nothing, blocks(ir)) && all(((_, st),) -> is_plain(st.expr), ir) || return nothing
    while declared isa UnionAll
        declared = declared.body
    end
    is_variadic = !(type_parameters(declared)[end] isa Union{Type,TypeVar})
    return Code(ir, static_parameters, is_variadic, live_variables(ir), Set{Variable}())
end

variables_in(code) = code isa Variable ? Variable[code] : Variable[]
variables_in(code::Expr) = reduce(vcat, map(variables_in, code.args); init = Variable[])

function live_variables(ir::IR)
    defined = [Variable[arguments(b); keys(b)] for b in blocks(ir)]
    needed = map(blocks(ir)) do b
        code = Any[st.expr for (_, st) in b]
        foreach(way -> push!(code, way.condition, way.args...), branches(b))
        isreturn(b) && push!(code, returnvalue(b))
        setdiff(variables_in(Expr(:block, code...)), defined[b.id])
    end
    has_grown = true
    while has_grown
        has_grown = false
        for b in reverse(blocks(ir)), next in successors(b)
            added = setdiff(needed[next.id], defined[b.id], needed[b.id])
            has_grown |= !isempty(added)
            append!(needed[b.id], added)
        end
    end
    return [Variable[arguments(b); needed[b.id]] for b in blocks(ir)]
end

const Environment = Dict{Variable,Any}

# A place in the method at which evaluation goes on, and the residual block that gets the code.
struct Point
    source::Block
    position::Int
    environment::Environment
    target::Block
end

# One unfolding of a method.
struct Frame
    code::Code
    waiting::Vector{Point}
    # By block: its copies, by the signatures of its live values.
    copies::Vector{Dict{Any,Block}}
    exits::Vector{Tuple{Block,Any}}
end

# Each way in which the call can end: the residual block, and the result.
function evaluate_call!(e::Evaluator, b::Block, head::Symbol, call::Vector{Any})
    picked = picked_item(call)
    picked === nothing || return [(b, picked)]
    types = Any[type_of(x) for x in call]
    code = head === :primitive || !any(x -> !(x isa Residual), call) ? nothing : get!(() -> code_for_call(types), e.codes, types)
    if code === nothing
        result = all(x -> x isa Known, call) ? folded(e.behaviours, call) : nothing
        result === nothing || return [(b, result)]
        refuse_change(call)
    else
        key = Any[signature_of(x) for x in call]
        has_room = length(e.unfolding) < DEEPEST_UNFOLDING && ir_block_count(e.ir) < MOST_BLOCKS
        has_room && !(key in e.unfolding) && return unfold!(e, b, code, call, key)
    end
    T = call[1] isa Known ? Core.Compiler.return_type(call[1].value, Tuple{types[2:end]...}) : Any
    return [(b, Residual(push!(b, Expr(head, map(code_for, call)...)), T === Union{} ? Any : T))]
end

function picked_item(call::Vector{Any})
    call[1] isa Known || return nothing
    f = call[1].value
    f === tuple && return tuple_of(call[2:end])
    length(call) > 2 && call[2] isa Items && call[3] isa Known && call[3].value isa Int || return nothing
    items, i = call[2].items, call[3].value
    i in eachindex(items) || return nothing
    f === indexed_iterate && return tuple_of(Any[items[i], Known(i + 1)])
    return (f === getindex || f === getfield) && length(call) == 3 ? items[i] : nothing
end

function refuse_change(call::Vector{Any})
    length(call) > 1 && call[1] isa Known && call[2] isa Known && call[1].value isa Function || return
    endswith(string(nameof(call[1].value)), '!') && !is_frozen(call[2].value) &&
        throw(ArgumentError("`$(call[1].value)` would change a $(typeof(call[2].value)) " *
                            "that `specialize` takes as fixed: pass it as `Unknown`"))
end

function unfold!(e::Evaluator, b::Block, code::Code, call::Vector{Any}, key::Vector{Any})
    parameters = arguments(code.ir)
    passed = code.is_variadic ? Any[call[1:length(parameters)-1]..., tuple_of(call[length(parameters):end])] : call
    start = Point(block(code.ir, 1), 1, Environment(zip(parameters, passed)), b)
    frame = Frame(code, [start], [Dict{Any,Block}() for _ in code.live], Tuple{Block,Any}[])
    push!(e.unfolding, key)
    while !isempty(frame.waiting)
        evaluate_from!(e, frame, pop!(frame.waiting))
    end
    pop!(e.unfolding)
    return joined_exits!(e, frame.exits)
end

# Exits with the same known result go on together. Too many different ones would multiply the caller's code.
function joined_exits!(e::Evaluator, exits::Vector{Tuple{Block,Any}})
    length(exits) < 2 && return exits
    if length(unique(exit -> signature_of(exit[2]), exits)) > MOST_RESULTS
        T = Union{(forgotten(result).type for (_, result) in exits)...}
        exits = Tuple{Block,Any}[(b, Residual(code_for(result), T)) for (b, result) in exits]
    end
    joins = Dict{Any,Tuple{Block,Any}}()
    for (b, result) in exits
        join, _ = get!(() -> (join = block!(e.ir); (join, received(join, result))), joins, signature_of(result))
        branch!(b, join, unknown_parts!(Any[], result)...)
    end
    return collect(values(joins))
end

function value_in(environment::Environment, operand)
    operand isa Variable && return environment[operand]
    return operand isa Expr ? Residual(operand, Any) : from_constant(operand isa QuoteNode ? operand.value : operand)
end

function evaluate_from!(e::Evaluator, frame::Frame, point::Point)
    statements, environment, target = keys(point.source), point.environment, point.target
    for position in point.position:length(statements)
        v = statements[position]
        outcomes = evaluate_statement!(e, frame.code, target, environment, point.source[v].expr)
        isempty(outcomes) && return
        for (b, result) in outcomes[2:end]
            push!(frame.waiting, Point(point.source, position + 1, setindex!(copy(environment), result, v), b))
        end
        target, environment[v] = outcomes[1]
    end
    for way in branches(point.source)
        condition = isconditional(way) ? value_in(environment, way.condition) : Known(false)
        condition isa Known && condition.value === true && continue
        next, operands = copy_for!(e, frame, way, environment)
        condition isa Known && condition.value === false && return branch!(target, next, operands...)
        branch!(target, next, operands...; unless = code_for(condition))
    end
    isreturn(point.source) || return return!(target, nothing)
    push!(frame.exits, (target, value_in(environment, returnvalue(point.source))))
end

function evaluate_statement!(e::Evaluator, code::Code, b::Block, environment::Environment, expr)
    expr isa Expr && expr.head !== :unset || return [(b, value_in(environment, expr))]
    head, args = expr.head, expr.args
    head === :static && return [(b, Known(code.static_parameters[args[1]]))]
    head === :keywords && return [(b, Known((;)))]
    head === :defined && value_in(environment, args[2]) isa Union{Known,Items} && return [(b, value_in(environment, args[2]))]
    is_plain_call = head in (:call, :quiet, :primitive) && !any(arg -> arg isa Expr, args)
    is_plain_call && return evaluate_call!(e, b, head, Any[value_in(environment, arg) for arg in args])
    return [(b, Residual(push!(b, substituted(environment, expr)), Any))]
end

substituted(::Environment, constant) = constant
substituted(environment::Environment, v::Variable) = code_for(environment[v])
substituted(environment::Environment, expr::Expr) = Expr(expr.head, (substituted(environment, part) for part in expr.args)...)

# The copy of the block that a branch goes to, and the operands to pass to it.
function copy_for!(e::Evaluator, frame::Frame, way, environment::Environment)
    code, copies = frame.code, frame.copies[way.block]
    live = code.live[way.block]
    passed = Any[i <= length(way.args) ? value_in(environment, way.args[i]) : environment[live[i]] for i in eachindex(live)]
    for i in eachindex(live)
        live[i] in code.generalized && (passed[i] = Residual(code_for(passed[i]), Any))
    end
    target = get!(copies, Any[signature_of(x) for x in passed]) do
        length(copies) < MOST_COPIES_OF_BLOCK || generalize!(code, live, collect(keys(copies)))
        b = block!(e.ir)
        push!(frame.waiting, Point(block(code.ir, way.block), 1, Environment(zip(live, Any[received(b, x) for x in passed])), b))
        b
    end
    return target, foldl(unknown_parts!, passed; init = Any[])
end

# The variable that has taken the most values is probably a counter without a known end.
function generalize!(code::Code, live::Vector{Variable}, signatures::Vector)
    push!(code.generalized, live[argmax([length(Set(signature[i] for signature in signatures)) for i in eachindex(live)])])
    throw(StartAgain())
end
