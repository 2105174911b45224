# What the REPL offers where a name is not what comes next.

const MOST_KEYS = 1000

# What a path such as `settings.colours` leads to.
value_at(path::String) = foldl((owner, name) -> getproperty(owner, Symbol(name)), split(path, '.'); init = Main)

function keyword_names(path::String)
    return sort!(unique(String[String(name) for method in methods(value_at(path)) for name in method.keywords]))
end

# The keys of a dictionary, as they are written.
function key_texts(path::String)
    dictionary = value_at(path)
    dictionary isa AbstractDict || return String[]
    return sort!(String[repr(key) for key in Iterators.take(keys(dictionary), MOST_KEYS)])
end

# What can follow `using`.
function package_names()
    found = String[String(name) for name in library_module_names()]
    for path in load_path()
        if isdir(path)
            append!(found, chopsuffix.(readdir(path), ".jl"))
        elseif isfile(path)
            project = TOML.parsefile(path)
            append!(found, keys(get(project, "deps", Dict{String,Any}())), [get(project, "name", "")])
        end
    end
    return unique!(sort!(filter!(isidentifier, found)))
end
