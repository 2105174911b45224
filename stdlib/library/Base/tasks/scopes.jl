# Scoped values, which a task inherits from the place that made it. The module `ScopedValues` exports them.

"`ScopedValue{T}([default])` is a value that `with` sets for a call, and for the tasks that the call makes."
mutable struct ScopedValue{T}
    const default::Union{Some{T},Nothing}

    ScopedValue{T}() where {T} = new{T}(nothing)
    ScopedValue{T}(default) where {T} = new{T}(Some{T}(default))
end

ScopedValue(default::T) where {T} = ScopedValue{T}(default)

# One setting of a scoped value, and those around it.
mutable struct Scope
    const key::ScopedValue
    const value::Any
    const outer::Union{Scope,Nothing}
end

# The value in a `Some`, or `nothing` if it has none.
function look_up_scoped(key::ScopedValue{T}) where {T}
    scope = current_task().scope
    while scope !== nothing
        scope.key === key && return Some{T}(scope.value::T)
        scope = scope.outer
    end
    return key.default
end

eltype(::Type{ScopedValue{T}}) where {T} = T
isassigned(key::ScopedValue) = look_up_scoped(key) !== nothing

function getindex(key::ScopedValue)
    found = look_up_scoped(key)
    return found === nothing ? throw(KeyError(key)) : something(found)
end

function show(io::IO, key::ScopedValue{T}) where {T}
    print(io, "ScopedValue{", T, "}(")
    isassigned(key) ? show(IOContext(io, :typeinfo => T), key[]) : print(io, "undefined")
    print(io, ')')
end

# Adds settings to the running task's scope, and gives the scope as it was.
function enter_scope!(settings::Pair{<:ScopedValue}...)
    task = current_task()
    outer = inner = task.scope
    for (key, value) in settings
        inner = Scope(key, convert(eltype(key), value), inner)
    end
    task.scope = inner
    return outer
end

leave_scope!(outer::Union{Scope,Nothing}) = (current_task().scope = outer; nothing)

function call_in_scope(f, settings::Pair{<:ScopedValue}...)
    outer = enter_scope!(settings...)
    try
        return f()
    finally
        leave_scope!(outer)
    end
end
