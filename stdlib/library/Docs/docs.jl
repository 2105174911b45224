# Questions about docstrings.

"`Docs.hasdoc(m, name)` says whether a global has a docstring."
function hasdoc(m::Module, name::Symbol)
    docstring(m, name) === nothing || return true
    is_from_base = isdefined(m, name) && isdefined(Base, name) && getglobal(m, name) === getglobal(Base, name)
    return is_from_base && library_has_docstring(name)
end
