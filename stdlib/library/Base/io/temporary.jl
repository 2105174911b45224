# Temporary files and folders.

export tempdir, tempname, mktemp, mktempdir

"`tempdir()` is the folder for temporary files. `ENV[\"TMPDIR\"]` may name it."
function tempdir()
    for name in ("TMPDIR", "TMP", "TEMP", "TEMPDIR")
        folder = get(ENV, name, "")
        isempty(folder) || return ends_in_separator(folder) ? dirname(folder) : folder
    end
    return folder_temporary()
end

# The temporary paths that are removed when the program ends.
const TEMPORARY_PATHS = String[]

function remove_at_exit(path::String)
    if isempty(TEMPORARY_PATHS)
        # It runs last, since the program's own hooks may need the files.
        pushfirst!(EXIT_HOOKS, remove_temporary_paths)
        note_exit_hook()
    end
    # A program that runs for long has mostly removed its earlier ones.
    if length(TEMPORARY_PATHS) >= 1024 && ispow2(length(TEMPORARY_PATHS))
        filter!(earlier -> unless_refused(() -> ispath(earlier), false), TEMPORARY_PATHS)
    end
    return push!(TEMPORARY_PATHS, unless_refused(() -> abspath(path), path))
end

function remove_temporary_paths()
    while !isempty(TEMPORARY_PATHS)
        unless_refused(() -> rm(pop!(TEMPORARY_PATHS); force = true, recursive = true), nothing)
    end
end

# Tidying up is no reason to fail, and the host may keep scripts from a path that they have only named.
function unless_refused(f, default)
    try
        return f()
    catch exception
        return exception isa Union{IOError,ErrorException} ? default : rethrow()
    end
end

"`tempname(parent = tempdir(); cleanup = true)` is an unused path. With `cleanup`, it is cleared when the program ends."
function tempname(parent::AbstractString = tempdir(); suffix::AbstractString = "", cleanup::Bool = true)
    path = unused_path(parent, "jl_") * suffix
    cleanup && remove_at_exit(path)
    return path
end

unused_path(parent::AbstractString, prefix::AbstractString) =
    joinpath(parent, prefix * string(random_entropy(); base = 62))

"""
    mktemp([f,] parent = tempdir(); cleanup = true)

Makes a new file that only its owner can read. It gives the path and a stream, or calls `f` with them and removes it.
With `cleanup`, it is removed when the program ends.
"""
function mktemp(parent::AbstractString = tempdir(); cleanup::Bool = true)
    path = tempname(parent; cleanup = false)
    io = create_file(path, 0o600)
    cleanup && remove_at_exit(path)
    return (path, io)
end
function mktemp(f::Function, parent::AbstractString = tempdir())
    path, io = mktemp(parent; cleanup = false)
    try
        return f(path, io)
    finally
        close(io)
        rm(path; force = true)
    end
end

"""
    mktempdir([f,] parent = tempdir(); prefix = "jl_", cleanup = true)

Makes a new folder that only its owner can enter. With a function, it gives `f(path)` and removes the folder.
With `cleanup`, it is removed when the program ends.
"""
function mktempdir(parent::AbstractString = tempdir(); prefix::AbstractString = "jl_", cleanup::Bool = true)
    path = mkdir(unused_path(parent, prefix); mode = 0o700)
    cleanup && remove_at_exit(path)
    return path
end
function mktempdir(f::Function, parent::AbstractString = tempdir(); prefix::AbstractString = "jl_")
    path = mktempdir(parent; prefix, cleanup = false)
    try
        return f(path)
    finally
        rm(path; force = true, recursive = true)
    end
end
