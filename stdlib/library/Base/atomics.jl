# Atomic fields. All tasks share one thread, so these are plain reads and writes, with Julia's checks of the ordering.

export @atomic, @atomicswap, @atomicreplace, @atomiconce
export swapfield!, modifyfield!, replacefield!, setfieldonce!, swapproperty!, modifyproperty!, replaceproperty!
export setpropertyonce!, swapglobal!, modifyglobal!, replaceglobal!, setglobalonce!

"`Base.isfieldatomic(T, field)` says whether a field has been declared `@atomic`."
isfieldatomic(T::Type, field::Union{Symbol,Int}) = field_is_atomic(T, field)

# The part of an ordering for reading and writing that concerns the write.
store_ordering(order::Symbol) = order === :acquire ? :monotonic : order === :acquire_release ? :release : order

as_field_type(x, name::Symbol, value) = convert(fieldtype(typeof(x), name), value)

getproperty(x, name::Symbol, order::Symbol) = getfield(x, name, order)
getproperty(m::Module, name::Symbol, ::Symbol) = getglobal(m, name)
setproperty!(x, name::Symbol, value, order::Symbol) = setfield!(x, name, as_field_type(x, name, value), order)
setproperty!(m::Module, name::Symbol, value, order::Symbol) = setglobal!(m, name, value, order)

function setglobal!(m::Module, name::Symbol, value, order::Symbol)
    order === :not_atomic && throw(ConcurrencyViolationError("a global cannot be written non-atomically"))
    return setglobal!(m, name, value)
end


"`swapfield!(x, field, value[, order])` assigns a field, and gives what it held."
function swapfield!(x, field, value, order::Symbol = :not_atomic)
    old = getfield(x, field)
    setfield!(x, field, value, store_ordering(order))
    return old
end

"`modifyfield!(x, field, op, value[, order])` assigns `op(old, value)` to a field, and gives `old => new`."
function modifyfield!(x, field, op, value, order::Symbol = :not_atomic)
    while true
        old = getfield(x, field)
        new = op(old, value)
        # Another task may have run within `op`.
        replacefield!(x, field, old, new, order).success && return old => new
    end
end

"`replacefield!(x, field, expected, desired[, order...])` assigns a field if it holds `expected`: `(; old, success)`."
function replacefield!(x, field, expected, desired, order::Symbol = :not_atomic, order_on_failure::Symbol = order)
    old = getfield(x, field)
    success = old === expected
    setfield!(x, field, success ? desired : old, store_ordering(order))
    return (; old, success)
end

"`setfieldonce!(x, field, value[, order...])` assigns a field that is not defined yet, and says whether it has."
function setfieldonce!(x, field, value, order::Symbol = :not_atomic, order_on_failure::Symbol = order)
    was_defined = isdefined(x, field)
    setfield!(x, field, was_defined ? getfield(x, field) : value, store_ordering(order))
    return !was_defined
end

"`swapglobal!(m, name, value[, order])` is like `swapfield!`, for a global."
function swapglobal!(m::Module, name::Symbol, value, orders::Symbol...)
    old = getglobal(m, name)
    setglobal!(m, name, value)
    return old
end

"`modifyglobal!(m, name, op, value[, order])` is like `modifyfield!`, for a global."
function modifyglobal!(m::Module, name::Symbol, op, value, orders::Symbol...)
    while true
        old = getglobal(m, name)
        new = op(old, value)
        replaceglobal!(m, name, old, new).success && return old => new
    end
end

"`replaceglobal!(m, name, expected, desired[, order...])` is like `replacefield!`, for a global."
function replaceglobal!(m::Module, name::Symbol, expected, desired, orders::Symbol...)
    old = getglobal(m, name)
    old === expected && setglobal!(m, name, desired)
    return (; old, success = old === expected)
end

"`setglobalonce!(m, name, value[, order...])` is like `setfieldonce!`, for a global."
setglobalonce!(m::Module, name::Symbol, value, orders::Symbol...) = !isdefined(m, name) && (setglobal!(m, name, value); true)

"`swapproperty!(x, name, value[, order])` is what `@atomicswap` calls."
swapproperty!(x, name::Symbol, value, orders::Symbol...) = swapfield!(x, name, as_field_type(x, name, value), orders...)
swapproperty!(m::Module, name::Symbol, value, orders::Symbol...) = swapglobal!(m, name, value)

"`modifyproperty!(x, name, op, value[, order])` is what `@atomic` calls for an update."
modifyproperty!(x, name::Symbol, op, value, orders::Symbol...) = modifyfield!(x, name, op, value, orders...)
modifyproperty!(m::Module, name::Symbol, op, value, orders::Symbol...) = modifyglobal!(m, name, op, value)

"`replaceproperty!(x, name, expected, desired[, order...])` is what `@atomicreplace` calls."
function replaceproperty!(x, name::Symbol, expected, desired, orders::Symbol...)
    return replacefield!(x, name, expected, as_field_type(x, name, desired), orders...)
end

replaceproperty!(m::Module, name::Symbol, expected, desired, orders::Symbol...) = replaceglobal!(m, name, expected, desired)

"`setpropertyonce!(x, name, value[, order...])` is what `@atomiconce` calls."
setpropertyonce!(x, name::Symbol, value, orders::Symbol...) = setfieldonce!(x, name, as_field_type(x, name, value), orders...)
setpropertyonce!(m::Module, name::Symbol, value, orders::Symbol...) = setglobalonce!(m, name, value)

const STRICTEST_ORDERING = QuoteNode(:sequentially_consistent)

# The object and the name in `x.name`.
function atomic_place(code, macro_name::String)
    isexpr(code, :., 2) || error(macro_name, " needs a field, as in `x.name`, and not `", code, '`')
    return esc(code.args[1]), esc(code.args[2])
end

"""
    @atomic name::T
    @atomic [order] x.name
    @atomic [order] x.name = value
    @atomic [order] x.name += value
    @atomic [order] x.name op value

Declares an atomic field of a mutable struct, or reads, assigns or updates one. The last form gives `old => new`.
"""
macro atomic(code)
    return code isa Symbol || isexpr(code, :(::)) ? esc(Expr(:atomic, code)) : atomic_code(STRICTEST_ORDERING, code)
end

macro atomic(order, code)
    return atomic_code(esc(order), code)
end

macro atomic(place, op, value)
    return atomic_update(STRICTEST_ORDERING, place, op, value)
end

macro atomic(order, place, op, value)
    return atomic_update(esc(order), place, op, value)
end

function atomic_code(order, code)
    isexpr(code, :call, 3) && return atomic_update(order, code.args[2], code.args[1], code.args[3])
    isexpr(code, :(=)) && return :(setproperty!($(atomic_place(code.args[1], "@atomic")...), $(esc(code.args[2])), $order))
    head = code isa Expr ? String(code.head) : ""
    endswith(head, '=') || return :(getproperty($(atomic_place(code, "@atomic")...), $order))
    return :($(atomic_update(order, code.args[1], Symbol(chop(head)), code.args[2])).second)
end

atomic_update(order, place, op, value) = :(modifyproperty!($(atomic_place(place, "@atomic")...), $(esc(op)), $(esc(value)), $order))

orderings(given::Tuple) = isempty(given) ? (STRICTEST_ORDERING,) : map(esc, given)

function atomic_assignment(f::Symbol, macro_name::String, parts::Tuple)
    isexpr(parts[end], :(=)) || error(macro_name, " needs an assignment, as in `x.name = value`")
    place, value = parts[end].args
    return :($f($(atomic_place(place, macro_name)...), $(esc(value)), $(orderings(parts[1:end-1])...)))
end

"`@atomicswap [order] x.name = value` assigns an atomic field, and gives what it held."
macro atomicswap(first_part, parts...)
    return atomic_assignment(:swapproperty!, "@atomicswap", (first_part, parts...))
end

"`@atomiconce [order...] x.name = value` assigns an atomic field that is not defined yet, and says whether it has."
macro atomiconce(first_part, parts...)
    return atomic_assignment(:setpropertyonce!, "@atomiconce", (first_part, parts...))
end

"`@atomicreplace [order...] x.name expected => desired` assigns an atomic field if it holds `expected`."
macro atomicreplace(first_part, second_part, later_parts...)
    parts = (first_part, second_part, later_parts...)
    place = atomic_place(parts[end-1], "@atomicreplace")
    return :(replaceproperty!($(place...), ($(esc(parts[end]))::Pair)..., $(orderings(parts[1:end-2])...)))
end
