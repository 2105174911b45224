# Questions about docstrings.

"`Docs.hasdoc(m, name)` says whether a global has a docstring."
function hasdoc(m::Module, name::Symbol)
    docstring(m, name) === nothing || return true
    is_from_base = isdefined(m, name) && isdefined(Base, name) && getglobal(m, name) === getglobal(Base, name)
    return is_from_base && library_has_docstring(name)
end

"`Docs.Binding(m, name)` stands for a global, as a key of `Docs.meta(m)`."
struct Binding
    mod::Module
    var::Symbol
end

"`Docs.meta(m)` is a dictionary with the docstring of each documented global of a module."
meta(m::Module) = Dict{Binding,String}(Binding(m, name) => docstring(m, name) for name in names(m; all = true) if docstring(m, name) !== nothing)
