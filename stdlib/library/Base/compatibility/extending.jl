# This folder holds the names that Julia keeps private, and that packages rely on all the same.
# Each does its real job, or says that it is left out. A script should not need them.
# This file handles the names that the library lacks, where a package adds a method to one or has one in a signature.

# Julia's library calls these for speed or for display, and Fourtrack's gives the same results without them.
const UNUSED_HOOKS = """
    _findin _mapreduce mapreduce_impl _reshape _typed_hcat _typed_vcat unsafe_filter! unsafe_indices unsafe_view
    ensure_indexable index_dimsum rehash! axes1 unsafe_length reduced_indices replace_in_print_matrix
    unitrange_last steprange_last ht_keyindex
    """

is_built_in(m::Module) = moduleroot(m) !== Main && package_of(m) === nothing

# The function that `owner.name(...) = ...` extends, in a package.
function function_to_extend(owner, name::Symbol, into::Module)
    owner isa Module && !isdefined(owner, name) && is_built_in(owner) || return getproperty(owner, name)
    if absence(name, owner) === nothing && !(String(name) in split(UNUSED_HOOKS))
        println(stderr, "WARNING: ", nameof(owner), '.', name, " is not part of Fourtrack, so the library never calls the methods that ",
            nameof(moduleroot(into)), " adds to it.")
    end
    return declare_function(owner, name)
end

# No value has this type, so a method that asks for it is never called. The further parameters take those of the real type.
abstract type AbsentType{name,A,B,C,D,E,F} end

# The globals that stand for a name which the library lacks, and that a warning has been printed for.
const REPORTED_ABSENCES = Set{Tuple{Module,Symbol}}()

# What stands for an undefined name in a signature of a package, or `nothing` if the name is not the library's.
function stand_in_type(owner::Module, name::Symbol, into::Module)
    is_known = (owner, name) in REPORTED_ABSENCES || absence(name, owner) !== nothing
    if !is_known
        is_built_in(owner) || return nothing
        push!(REPORTED_ABSENCES, (owner, name))
        println(stderr, "WARNING: ", nameof(owner), '.', name, " is not part of Fourtrack, so the methods that ",
            nameof(moduleroot(into)), " has for it are never called.")
    end
    return AbsentType{name}
end
