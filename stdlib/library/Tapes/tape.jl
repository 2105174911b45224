# A tape: the primitive calls of one run, which can be played again or compiled.

export Tape, Input, Constant, Call, play!, compile

"One step of a tape. Its `id` is its position there, and `val` its value in the latest run."
abstract type Operation end

"An argument of the traced function."
mutable struct Input <: Operation
    id::Int
    val::Any
end

"A value that no recorded call has made."
mutable struct Constant <: Operation
    id::Int
    val::Any
end

"A call of the primitive `fn`. Its `args` and the values of its `keywords` are earlier operations."
mutable struct Call <: Operation
    id::Int
    const fn::Any
    const args::Vector{Operation}
    const keywords::Vector{Pair{Symbol,Operation}}
    val::Any
end

"What `trace` records. It iterates over its operations. `Tape()` is empty, and returns `nothing`."
mutable struct Tape
    const operations::Vector{Operation}
    const inputs::Vector{Input}
    result::Operation
    const guards::Vector{Guard}
end

Tape(operations, inputs, result::Operation) = Tape(operations, inputs, result, Guard[])
Tape() = Tape(Operation[], Input[], Constant(0, nothing))

Base.length(tape::Tape) = length(tape.operations)
Base.eltype(::Type{Tape}) = Operation
Base.iterate(tape::Tape, i::Int = 1) = iterate(tape.operations, i)
Base.getindex(tape::Tape, id::Integer) = tape.operations[id]

operand_text(op::Operation) = "%$(op.id)"

Base.show(io::IO, op::Input) = print(io, operand_text(op), " = input :: ", typeof(op.val))
Base.show(io::IO, op::Constant) = print(io, operand_text(op), " = ", repr(op.val))

function Base.show(io::IO, op::Call)
    operands = vcat(String[operand_text(arg) for arg in op.args], String["$name=$(operand_text(arg))" for (name, arg) in op.keywords])
    print(io, operand_text(op), " = ", op.fn, '(', join(operands, ", "), ") :: ", typeof(op.val))
end

function Base.show(io::IO, tape::Tape)
    foreach(op -> println(io, op), tape)
    print(io, "return ", operand_text(tape.result))
end

"`play!(tape, args...)` runs the recorded calls on new arguments of the same types. It throws if a guard fails."
function play!(tape::Tape, args...)
    expected, given = Tuple{(typeof(input.val) for input in tape.inputs)...}, typeof(args)
    given === expected || throw(ArgumentError("the tape was traced for arguments of the types $expected, not $given"))
    foreach((input, x) -> input.val = x, tape.inputs, args)
    guards = guards_by_operation(tape)
    for op in tape.operations
        op isa Call && run!(op)
        foreach(guard -> check(op.val, guard.expected, op.id), get(guards, op, ()))
    end
    return tape.result.val
end

function run!(op::Call)
    operands = Any[arg.val for arg in op.args]
    op.val = isempty(op.keywords) ? op.fn(operands...) : op.fn(operands...; (name => arg.val for (name, arg) in op.keywords)...)
    return op
end

"`compile(tape)` is a function that does what `play!` does, without changing the tape."
function compile(tape::Tape)
    ir, operands, guards = IR(), Any[], guards_by_operation(tape)
    for op in tape
        push!(operands, emit!(ir, op, operands))
        foreach(guard -> push!(ir, xcall(check, operands[end], guard.expected, op.id)), get(guards, op, ()))
    end
    return!(ir, tape.result isa Constant ? QuoteNode(tape.result.val) : operands[tape.result.id])
    return func(ir)
end

emit!(ir::IR, op::Input, ::Vector{Any}) = push!(ir, xcall(typeassert, argument!(ir), typeof(op.val)))
emit!(::IR, op::Constant, ::Vector{Any}) = QuoteNode(op.val)

function emit!(ir::IR, op::Call, operands::Vector{Any})
    call = xcall(QuoteNode(op.fn))
    foreach(arg -> push!(call.args, operands[arg.id]), op.args)
    foreach(((name, arg),) -> push!(call.args, Expr(:kw, name, operands[arg.id])), op.keywords)
    return push!(ir, call)
end
