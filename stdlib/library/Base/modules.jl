# What the compiler calls as it defines modules, imports names and looks up docstrings.

export InitError, __precompile__

"`InitError(name, error)` says that the `__init__` of a module has thrown."
struct InitError <: Exception
    mod::Symbol
    error::Any
end

function showerror(io::IO, problem::InitError)
    print(io, "InitError: ")
    showerror(io, problem.error)
    print(io, "\nduring initialization of module ", problem.mod)
end

function initialize_module(m::Module, init)
    try
        init()
    catch problem
        rethrow(InitError(nameof(m), problem))
    end
end

function warn_of_missing_import(from::Module, name::Symbol, into::Module)
    is_built_in(from) && push!(REPORTED_ABSENCES, (into, name))
    reason = is_built_in(from) ? absence(name, from) : nothing
    println(stderr, "WARNING: Imported binding ", nameof(from), '.', name, " was undeclared at import time during import to ",
        nameof(into), reason === nothing ? "" : ", as $reason", '.')
end

# What `@doc name` gives.
function documentation(m, name::Symbol)
    m isa Module || return nothing
    owner, own_name = global_owner(m, name)
    texts = unique(Any[library_docstring(owner, own_name), docstring(owner, own_name), docstring(m, name)])
    filter!(!isnothing, texts)
    return isempty(texts) ? nothing : join(texts, "\n\n")
end

"`moduleroot(m)` is the outermost module around `m`, such as `Main` or a package."
moduleroot(m::Module) = parentmodule(m) === m ? m : moduleroot(parentmodule(m))

"`__precompile__(allowed = true)` does nothing, since packages are loaded from their source."
__precompile__(allowed::Bool = true) = nothing
