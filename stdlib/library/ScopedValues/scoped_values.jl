# Values that hold for a call, and for the tasks that it makes.

export ScopedValue, with, @with

import Base: ScopedValue

"`with(f, key => value, ...)` calls `f()` with those scoped values."
with(f, settings::Pair{<:ScopedValue}...) = call_in_scope(f, settings...)

"`ScopedValues.get(key)` is a scoped value in a `Some`, or `nothing` if it has none."
get(key::ScopedValue) = look_up_scoped(key)

"""
`@with key => value ... code` runs the code with those scoped values.
Where no `=>` stands, it is the `@with` of overlays, so that a program can use both.
"""
macro with(parts...)
    length(parts) == 1 && return esc(parts[1])
    settings = parts[1:end-1]
    any(is_setting, settings) || return Expr(:macrocall, GlobalRef(Base, Symbol("@with")), __source__, map(esc, parts)...)
    return quote
        local outer = enter_scope!($(map(esc, settings)...))
        try
            $(esc(parts[end]))
        finally
            leave_scope!(outer)
        end
    end
end

is_setting(code) = isexpr(code, :call) && code.args[1] === :(=>) || isexpr(code, :...)
