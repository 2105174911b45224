# Listing, making, moving and removing files and folders.

export ispath, isfile, isdir, islink, filesize, readdir, walkdir, mkdir, mkpath, touch, rm, cp, mv, pwd, cd
export tempdir, tempname, mktemp, mktempdir, stat, mtime, realpath, samefile, homedir, expanduser, contractuser

"`ispath(path)` says whether anything exists at a path."
ispath(parts::AbstractString...) = path_kind(joinpath(parts...)) !== :none

"`isfile(path)` says whether a path leads to a regular file."
isfile(parts::AbstractString...) = path_kind(joinpath(parts...)) === :file

"`isdir(path)` says whether a path leads to a folder."
isdir(parts::AbstractString...) = path_kind(joinpath(parts...)) === :folder

"`islink(path)` says whether a path names a symbolic link."
islink(parts::AbstractString...) = path_is_link(joinpath(parts...))

"`filesize(path)` is the number of bytes in a file."
filesize(parts::AbstractString...) = path_size(joinpath(parts...))

"`mtime(path)` is when a file was last changed, in seconds since 1970."
mtime(parts::AbstractString...) = path_time(joinpath(parts...))

struct StatStruct
    size::Int
    mtime::Float64
end

"`stat(path)` has the `size` and the `mtime` of a file."
stat(parts::AbstractString...) = StatStruct(filesize(parts...), mtime(parts...))

"`realpath(path)` is the absolute path of a file, without links."
realpath(path::AbstractString) = path_resolve(String(path))

"`samefile(a, b)` says whether two paths lead to the same place, and something is there."
samefile(a::AbstractString, b::AbstractString) = ispath(a) && ispath(b) && realpath(a) == realpath(b)

function isreadable(path::AbstractString)
    try
        return isdir(path) || open(Returns(true), path)
    catch exception
        return exception isa SystemError ? false : rethrow()
    end
end

"`homedir()` is the user's home folder, as `ENV` names it."
function homedir()
    return @something get(ENV, "HOME", nothing) get(ENV, "USERPROFILE", nothing) error("ENV names no home folder")
end

"`expanduser(path)` replaces a `~` at the start of a path with the home folder."
expanduser(path::AbstractString) = path == "~" || startswith(path, "~/") ? homedir() * path[2:end] : String(path)

"`contractuser(path)` replaces the home folder at the start of a path with `~`."
function contractuser(path::AbstractString)
    return startswith(path * '/', homedir() * '/') ? '~' * chopprefix(path, homedir()) : String(path)
end

"`readdir(folder = pwd(); join = false)` lists the names in a folder in order, with the folder's path if told to `join`."
function readdir(folder::AbstractString = pwd(); join::Bool = false, sort::Bool = true)
    names = sort!(folder_list(String(folder))::Array{String,1})
    return join ? map(name -> joinpath(folder, name), names) : names
end

"`walkdir(folder)` iterates over `(path, folders, files)` for a folder and all the folders below it."
function walkdir(top::AbstractString = pwd(); topdown::Bool = true)
    visits, waiting = Tuple{String,Array{String,1},Array{String,1}}[], [String(top)]
    while !isempty(waiting)
        path = pop!(waiting)
        names = readdir(path)
        folders = filter(name -> isdir(path, name) && !islink(path, name), names)
        push!(visits, (path, folders, filter(!in(folders), names)))
        append!(waiting, joinpath(path, name) for name in (topdown ? reverse(folders) : folders))
    end
    return topdown ? visits : reverse!(visits)
end

"`mkdir(path)` makes a folder, and gives its path."
mkdir(path::AbstractString) = (folder_create(String(path)); path)

"`mkpath(path)` makes a folder and those above it, unless they exist."
function mkpath(path::AbstractString)
    (isempty(path) || isdir(path)) && return path
    mkpath(dirname(path))
    return isdir(path) ? path : mkdir(path)
end

"`touch(path)` makes an empty file, unless one exists."
touch(path::AbstractString) = (close(open(path, "a")); path)

"`rm(path; force = false, recursive = false)` removes a file or a folder. With `force`, it need not exist."
function rm(path::AbstractString; force::Bool = false, recursive::Bool = false)
    force && !ispath(path) && !islink(path) && return
    recursive && isdir(path) && !islink(path) && foreach(inner -> rm(inner; recursive), readdir(path; join = true))
    path_remove(String(path))
end

function make_room(source::AbstractString, target::AbstractString, force::Bool)
    ispath(target) || return
    force || throw(ArgumentError("$(repr(target)) exists. Pass `force = true` to replace it."))
    ispath(source) || throw(IOError("$(repr(source)) does not exist"))
    is_within(source, target) && throw(ArgumentError("replacing $(repr(target)) would remove $(repr(source))"))
    rm(target; recursive = true)
end

is_within(path::AbstractString, folder::AbstractString) = startswith(abspath(path, ""), abspath(folder, ""))

"`cp(source, target; force = false)` copies a file or a folder. With `force`, it replaces the target."
function cp(source::AbstractString, target::AbstractString; force::Bool = false)
    isdir(source) && is_within(target, source) && throw(ArgumentError("cannot copy $(repr(source)) into itself"))
    make_room(source, target, force)
    if isdir(source)
        mkdir(target)
        foreach(name -> cp(joinpath(source, name), joinpath(target, name)), readdir(source))
    else
        write(target, read(source, String))
    end
    return target
end

"`mv(source, target; force = false)` moves a file or a folder. With `force`, it replaces the target."
function mv(source::AbstractString, target::AbstractString; force::Bool = false)
    make_room(source, target, force)
    path_rename(String(source), String(target))
    return target
end

"`pwd()` is the working folder."
pwd() = folder_current()

"`cd(folder)` changes the working folder. `cd(f, folder)` does so only while it calls `f()`."
cd(folder::AbstractString) = folder_enter(String(folder))
function cd(f::Function, folder::AbstractString)
    before = pwd()
    cd(folder)
    try
        return f()
    finally
        cd(before)
    end
end

"`tempdir()` is the folder for temporary files."
tempdir() = folder_temporary()

"`tempname(parent = tempdir())` is a path at which nothing is likely to exist."
tempname(parent::AbstractString = tempdir(); suffix::AbstractString = "") = unused_path(parent, "jl_") * suffix

unused_path(parent::AbstractString, prefix::AbstractString) = joinpath(parent, prefix * string(random_entropy(); base = 62))

"`mktemp([f,] parent = tempdir())` makes a new file, and gives its path and a stream, or calls `f` with them and removes it."
function mktemp(parent::AbstractString = tempdir())
    path = tempname(parent)
    return (path, open(path, "w+"))
end
function mktemp(f::Function, parent::AbstractString = tempdir())
    path, io = mktemp(parent)
    try
        return f(path, io)
    finally
        close(io)
        rm(path; force = true)
    end
end

"`mktempdir([f,] parent = tempdir())` makes a new folder. With a function, it gives `f(path)` and removes the folder."
mktempdir(parent::AbstractString = tempdir(); prefix::AbstractString = "jl_") = mkdir(unused_path(parent, prefix))
function mktempdir(f::Function, parent::AbstractString = tempdir(); prefix::AbstractString = "jl_")
    path = mktempdir(parent; prefix)
    try
        return f(path)
    finally
        rm(path; force = true, recursive = true)
    end
end
