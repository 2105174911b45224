# Guards: what must hold in a replay for the recorded path to be the one that the function would take.

export GuardError

# `expected` is the `Bool` of a condition, or the type of a result.
struct Guard
    operation::Operation
    expected::Union{Bool,Type}
end

"A replay has left the recorded path. The operation numbered `id` gave `found`, where the trace had `expected`."
struct GuardError <: Exception
    id::Int
    expected::Any
    found::Any
end

function Base.showerror(io::IO, problem::GuardError)
    expected = problem.expected isa Type ? "a $(problem.expected)" : problem.expected
    print(io, "GuardError: %", problem.id, " gave ", repr(problem.found), " where the trace had ", expected)
    print(io, "; trace these arguments again")
end

check(found, expected::Bool, id::Int) = found === expected || throw(GuardError(id, expected, found))
check(found, ::Type{T}, id::Int) where {T} = found isa T || throw(GuardError(id, T, found))

function guards_by_operation(tape)
    guards = IdDict{Operation,Vector{Guard}}()
    foreach(guard -> push!(get!(() -> Guard[], guards, guard.operation), guard), tape.guards)
    return guards
end

const ShapeFunction = Union{
    typeof(length),typeof(size),typeof(axes),typeof(eachindex),typeof(isempty),typeof(lastindex),typeof(keys),
    typeof(array_length),typeof(array_size),
}

# With `guards_values` every branch is guarded, and otherwise those that depend on the sizes of arrays alone.
function guards_for(operations::Vector{Operation}, conditions::Vector{Operation}, guards_values::Bool)
    is_shape = Bool[]
    for op in operations
        is_derived = op isa Call && (op.fn isa ShapeFunction || all(arg -> is_shape[arg.id], op.args))
        push!(is_shape, is_derived || op isa Constant && isbits(op.val))
    end
    is_stored(items) = items isa AbstractArray && !(items isa AbstractRange)
    ends_loop(op) = op.fn === iterate && (is_stored(op.args[1].val) || is_shape[op.id])
    # Dispatch is a branch too, and a value such as `nothing` is only known by its type.
    typed = [Guard(op, argument_type(op.val)) for op in operations if op isa Call && (guards_values || ends_loop(op))]
    return Guard[typed; [Guard(op, op.val) for op in conditions if guards_values || is_shape[op.id]]]
end
