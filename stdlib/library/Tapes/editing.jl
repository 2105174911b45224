# Building and editing tapes. An operation names its operands by identity, so edits only change the numbers.

export inputs!, mkcall

"`inputs!(tape, values...)` adds an input for each value, and returns the inputs."
function inputs!(tape::Tape, values...)
    added = Input[Input(0, x) for x in values]
    splice!(tape.operations, length(tape.inputs)+1:length(tape.inputs), added)
    append!(tape.inputs, added)
    renumber!(tape)
    return added
end

"`mkcall(f, args...; keywords...)` is a `Call` to put on a tape, and runs it. An argument is an operation or a constant."
function mkcall(f, args...; keywords...)
    operand(x) = x isa Operation ? x : Constant(0, x)
    named = Pair{Symbol,Operation}[name => operand(x) for (name, x) in keywords]
    return run!(Call(0, f, Operation[map(operand, args)...], named, nothing))
end

operands(op::Operation) = op isa Call ? Operation[op.args; map(last, op.keywords)] : Operation[]
is_on(tape::Tape, op::Operation) = 1 <= op.id <= length(tape) && tape[op.id] === op

function renumber!(tape::Tape, from::Int = 1)
    foreach(id -> tape[id].id = id, from:length(tape))
end

"`insert!(tape, id, op)` puts a `Call` or a `Constant` before the operation with that number, and returns it."
function Base.insert!(tape::Tape, id::Integer, op::Union{Call,Constant})
    length(tape.inputs) < id <= length(tape) + 1 || throw(BoundsError(tape.operations, id))
    op.id == 0 || throw(ArgumentError("%$(op.id) is on a tape already"))
    constants = unique(filter(arg -> arg isa Constant && arg.id == 0, operands(op)))
    for arg in setdiff(operands(op), constants)
        is_on(tape, arg) && arg.id < id || throw(ArgumentError("an operand of the new %$id does not come before it on this tape"))
    end
    splice!(tape.operations, id:id-1, [constants; op])
    renumber!(tape, Int(id))
    return op
end

Base.push!(tape::Tape, op::Union{Call,Constant}) = insert!(tape, length(tape) + 1, op)

"`replace!(tape, old => new)` makes all that used `old` use `new`, which takes its place unless it is on the tape already."
function Base.replace!(tape::Tape, (old, new)::Pair{<:Union{Call,Constant},<:Operation})
    is_on(tape, old) || throw(ArgumentError("%$(old.id) is not on this tape"))
    new.id == 0 && insert!(tape, old.id, new)
    is_on(tape, new) && new.id < old.id || throw(ArgumentError("%$(new.id) does not come before %$(old.id) on this tape"))
    swapped(op) = op === old ? new : op
    for op in tape
        op isa Call || continue
        map!(swapped, op.args, op.args)
        map!(keyword -> keyword.first => swapped(keyword.second), op.keywords, op.keywords)
    end
    map!(guard -> Guard(swapped(guard.operation), guard.expected), tape.guards, tape.guards)
    tape.result = swapped(tape.result)
    return deleteat!(tape, old.id)
end

"`deleteat!(tape, id)` takes away an operation that nothing uses."
function Base.deleteat!(tape::Tape, id::Integer)
    op = tape[id]
    is_guarded = any(guard -> guard.operation === op, tape.guards)
    is_used = op isa Input || tape.result === op || is_guarded || any(other -> op in operands(other), tape)
    is_used && throw(ArgumentError("%$id is still in use"))
    deleteat!(tape.operations, id)
    op.id = 0
    renumber!(tape, Int(id))
    return tape
end
