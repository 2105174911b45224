# This folder holds the names that Julia keeps private, and that packages rely on all the same.
# Each does its real job, or says that it is left out. A script should not need them.
# This file handles the private functions that a package adds methods to, and that the library lacks.

# Julia's library calls these for speed or for display, and Fourtrack's gives the same results without them.
const UNUSED_HOOKS = """
    _findin _mapreduce mapreduce_impl _reshape _typed_hcat _typed_vcat unsafe_filter! unsafe_indices unsafe_view
    ensure_indexable index_dimsum rehash! axes1 unsafe_length reduced_indices replace_in_print_matrix
    """

# The function that `owner.name(...) = ...` extends, in a package.
function function_to_extend(owner, name::Symbol, into::Module)
    is_missing = owner isa Module && !isdefined(owner, name) && moduleroot(owner) !== Main && package_of(owner) === nothing
    is_missing || return getproperty(owner, name)
    if absence(name) === nothing && !(String(name) in split(UNUSED_HOOKS))
        println(stderr, "WARNING: ", nameof(owner), '.', name, " is not part of Fourtrack, so the library never calls the methods that ",
            nameof(moduleroot(into)), " adds to it.")
    end
    return declare_function(owner, name)
end
