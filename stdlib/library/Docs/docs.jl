# Questions about docstrings.

"`Docs.hasdoc(m, name)` says whether a global has a docstring."
hasdoc(m::Module, name::Symbol) = documentation(m, name) !== nothing

"`Docs.Binding(m, name)` stands for a global, as a key of `Docs.meta(m)`."
struct Binding
    mod::Module
    var::Symbol
end

"`Docs.meta(m)` is a dictionary with the docstring of each documented global of a module."
meta(m::Module) = Dict{Binding,String}(Binding(m, name) => docstring(m, name) for name in names(m; all = true) if docstring(m, name) !== nothing)
