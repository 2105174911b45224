# Finds the pairs of methods between which a call can't choose.

export detect_ambiguities

"""
    detect_ambiguities(modules...; recursive = false)

Lists the pairs of methods that are ambiguous, where one of the two is defined in one of the modules.
Built-in modules are skipped, and so is a pair whose common calls `typeintersect` can't tell exactly.
"""
function detect_ambiguities(modules::Module...; recursive::Bool = false, ambiguous_bottom::Bool = false)
    pairs = Tuple{Method,Method}[]
    for m in (recursive ? mapreduce(with_submodules, vcat, modules) : modules)
        moduleroot(m) === Main || package_of(m) !== nothing || continue
        by_name = Dict{Symbol,Vector{Method}}()
        for facts in method_facts_around(m)
            method = Method(facts...)
            push!(get!(Vector{Method}, by_name, method.name), method)
        end
        for methods in values(by_name), own in methods
            own.module === m || continue
            for other in methods
                (other, own) in pairs || are_ambiguous(own, other, methods, ambiguous_bottom) && push!(pairs, (own, other))
            end
        end
    end
    return pairs
end

function with_submodules(m::Module)
    inner = (getglobal(m, name) for name in names(m; all = true) if isdefined(m, name))
    return reduce(vcat, (with_submodules(it) for it in inner if it isa Module && it !== m && parentmodule(it) === m); init = [m])
end
