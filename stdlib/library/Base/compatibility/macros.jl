# Private macros of Julia's, and what code generators use.

"An older spelling of `@inline` within a method."
macro _inline_meta()
    return Expr(:meta, :inline)
end

"An older spelling of `@noinline` within a method."
macro _noinline_meta()
    return Expr(:meta, :noinline)
end

"Does nothing, as `@propagate_inbounds` does nothing."
macro _propagate_inbounds_meta()
    return nothing
end

"Does nothing, since effects are inferred."
macro _pure_meta()
    return nothing
end

"`@default_eltype itr` is the element type that an iterator names, or else the one that inference finds."
macro default_eltype(itr)
    return :(inferred_eltype($(esc(itr))))
end

"`@deprecate_binding old new [exported]` makes `old` a constant with the value of `new`."
macro deprecate_binding(old, new, exported::Bool = true, details...)
    return Expr(:toplevel, exported ? Expr(:export, old) : nothing, esc(:(const $old = $new)))
end

"`@deprecate_moved name package [exported]` defines a function that says which package has it now."
macro deprecate_moved(name, package, exported::Bool = true, details...)
    definition = :($(esc(name))(args...; keywords...) = error($(string(name)), " has been moved to the package ", $(esc(package))))
    return Expr(:toplevel, definition, exported ? Expr(:export, name) : nothing)
end

"`depwarn(message, name; force = false)` warns of a deprecated use. As in Julia by default, it is silent unless forced."
depwarn(message, name; force::Bool = false) = force ? (@warn message) : nothing

"`mapany(f, items)` is a `Vector{Any}` of the results."
mapany(f, items) = Any[f(item) for item in items]

"`unwrapva(T)` is the element type of a `Vararg`, or else `T`."
unwrapva(T) = !isvarargtype(T) ? T : isdefined(T, :T) ? T.T : Any

"The inferred type of what `f` returns for a tuple type of arguments."
_return_type(f, types::Type) = return_type(f, types)

"`T` without the members of its union that are subtypes of `Unwanted`."
typesubtract(T::Type, Unwanted::Type, limit::Int = 0) = without_member(T, Unwanted)

"The type of `x`, or `Type{x}` for a type."
_stable_typeof(x) = Typeof(x)

"`pushmeta!(definition, tag)` puts an annotation such as `:inline` at the start of a method's body."
function pushmeta!(definition::Expr, tag::Union{Symbol,Expr})
    inner = definition
    while inner.head === :macrocall
        inner = inner.args[end]
    end
    inner.args[2] = Expr(:block, Expr(:meta, tag), (isexpr(inner.args[2], :block) ? inner.args[2].args : [inner.args[2]])...)
    return definition
end

# Julia defines these in `Base` too.
const var"@nloops" = Cartesian.var"@nloops"
const var"@nref" = Cartesian.var"@nref"
const var"@ncall" = Cartesian.var"@ncall"
const var"@nexprs" = Cartesian.var"@nexprs"
const var"@nextract" = Cartesian.var"@nextract"
const var"@nall" = Cartesian.var"@nall"
const var"@nany" = Cartesian.var"@nany"
const var"@ntuple" = Cartesian.var"@ntuple"
const var"@nif" = Cartesian.var"@nif"
