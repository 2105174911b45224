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

"`Docs.undocumented_names(m; private = false)` lists the public names of a module, or all, that have no docstring."
function undocumented_names(m::Module; private::Bool = false)
    is_own(name) = !(name in (:eval, :include)) && !startswith(String(name), '#')
    return filter(name -> is_own(name) && (private || ispublic(m, name)) && !hasdoc(m, name), names(m; all = true))
end

# What the help for a type says of its fields. Those of the library's types are its own business.
function field_lines(T::Type)
    body = unwrap_unionall(T)
    isstructtype(body) && !is_library_module(parentmodule(body)) && parentmodule(body) !== Core || return ""
    fields = @something fixed_property_names(T) ["$name::$type" for (name, type) in zip(fieldnames(body), body.types)]
    return join("  $field\n" for field in fields)
end

function module_summary(m::Module)
    public_names = filter(!=(nameof(m)), names(m))
    return "`$(nameof(m))` is a module" * (isempty(public_names) ? "." : " with these names:\n  " * join(public_names, ", "))
end
