# Listing, making, moving and removing files and folders.

export readdir, mkdir, mkpath, touch, rm, cp, mv, pwd, cd, symlink, hardlink, readlink, chmod
export realpath, samefile, homedir, expanduser, contractuser

"`realpath(path)` is the absolute path of a file, without links."
realpath(path::AbstractString) = path_resolve(String(path))

"`samefile(a, b)` says whether two paths lead to the same file or folder, also by hard links."
samefile(a::AbstractString, b::AbstractString) = path_is_same(String(a), String(b))

"`homedir()` is the user's home folder, as `ENV` names it."
function homedir()
    names = Sys.iswindows() ? ("USERPROFILE", "HOME") : ("HOME", "USERPROFILE")
    return @something get(ENV, names[1], nothing) get(ENV, names[2], nothing) error("ENV names no home folder")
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

# These ask about a link first, since one may lead where the host lets no script look.
is_real_folder(path::AbstractString) = !islink(path) && isdir(path)
is_taken(path::AbstractString) = islink(path) || ispath(path)

"`mkdir(path; mode = 0o777)` makes a folder with those permissions, less the process's mask, and gives its path."
function mkdir(path::AbstractString; mode::Integer = 0o777)
    0 <= mode <= 0o777 || throw(ArgumentError("the mode must be from 0 to 0o777"))
    folder_create(String(path), Int(mode))
    return path
end

"`mkpath(path; mode = 0o777)` makes a folder and those above it, unless they exist."
function mkpath(path::AbstractString; mode::Integer = 0o777)
    (isempty(path) || isdir(path)) && return path
    mkpath(dirname(path); mode)
    return isdir(path) ? path : mkdir(path; mode)
end

"`touch(path)` marks a file as changed now. It makes an empty one if there is none."
touch(path::AbstractString) = (open(io -> file_touch(io.file), path, "a"); path)

"`symlink(target, link)` makes a symbolic link. The host must allow all files."
function symlink(target::AbstractString, link::AbstractString; dir_target = nothing)
    return link_create(String(target), String(link), true)
end

"`hardlink(source, link)` gives a file another name. The host must allow all files."
hardlink(source::AbstractString, link::AbstractString) = link_create(String(source), String(link), false)

"`readlink(path)` is the path that a symbolic link holds."
readlink(path::AbstractString) = link_read(String(path))

"`chmod(path, mode; recursive = false)` sets the permissions of a file or a folder. The host must allow all files."
function chmod(path::AbstractString, mode::Integer; recursive::Bool = false)
    path_set_permissions(String(path), Int(mode))
    if recursive && isdir(path)
        foreach(inner -> islink(inner) || chmod(inner, mode; recursive), readdir(path; join = true))
    end
    return path
end

"`rm(path; force = false, recursive = false)` removes a file or a folder. With `force`, it need not exist."
function rm(path::AbstractString; force::Bool = false, recursive::Bool = false)
    force && !is_taken(path) && return
    recursive && is_real_folder(path) && foreach(inner -> rm(inner; recursive), readdir(path; join = true))
    path_remove(String(path))
end

# Throws unless `cp` or `mv` can go ahead without harm to the source.
function check_transfer(source::String, target::String, force::Bool)
    if ispath(target)
        force || throw(ArgumentError("$(repr(target)) exists. Pass `force = true` to replace it."))
        samefile(source, target) && throw(ArgumentError("$(repr(source)) and $(repr(target)) are the same file"))
        holds_source = is_real_folder(target) &&
                       (path_is_within(source, target) || ispath(source) && path_is_within(realpath(source), target))
        holds_source && throw(IOError("replacing $(repr(target)) would remove $(repr(source))"))
    end
    is_taken(source) || throw(IOError("$(repr(source)) does not exist"))
    return nothing
end

function check_outside(source::String, target::String)
    path_is_within(target, source) && throw(IOError("cannot put $(repr(source)) into itself, at $(repr(target))"))
    return nothing
end

unused_sibling(path::String) = unused_path(dirname(without_last_separators(path)), "jl_")

# The target is removed only once the source has taken its place. Gives `false` if they are on different file systems.
function replace_path(source::String, target::String)
    ispath(target) && (is_real_folder(source) || is_real_folder(target)) || return path_rename(source, target)
    aside = unused_sibling(target)
    path_replace(source, target, aside) || return false
    rm(aside; recursive = true)
    return true
end

function copy_tree(source::String, target::String, follows_links::Bool)
    !follows_links && islink(source) && return link_copy(source, target)
    isdir(source) || return copy_file(source, target)
    check_outside(source, target)
    names = readdir(source)
    # A copy is no more public than its source.
    mkdir(target; mode = (filemode(source) & 0o777) | 0o700)
    for name in names
        copy_tree(joinpath(source, name), joinpath(target, name), follows_links)
    end
end

function copy_file(source::String, target::String)
    try
        contents = read(source, String)
        io = islink(target) ? open(target, "w") : create_file(target, filemode(source) & 0o777)
        try
            write(io, contents)
        finally
            close(io)
        end
    catch exception
        exception isa SystemError || rethrow()
        throw(IOError("$(exception.prefix): $(exception.reason)"))
    end
    return nothing
end

function copy_over(source::String, target::String, follows_links::Bool)
    (follows_links ? isdir(source) : is_real_folder(source)) && check_outside(source, target)
    staged = unused_sibling(target)
    try
        copy_tree(source, staged, follows_links)
        replace_path(staged, target) || throw(IOError("cannot replace $(repr(target))"))
    finally
        rm(staged; force = true, recursive = true)
    end
end

"""
    cp(source, target; force = false, follow_symlinks = false)

Copies a file or a folder. Links are copied as links, unless it is told to follow them. With `force`, it replaces the
target, which stays if the copy fails.
"""
function cp(source::AbstractString, target::AbstractString; force::Bool = false, follow_symlinks::Bool = false)
    from = String(source)
    to = String(target)
    check_transfer(from, to, force)
    ispath(to) ? copy_over(from, to, follow_symlinks) : copy_tree(from, to, follow_symlinks)
    return target
end

"""
    mv(source, target; force = false)

Moves a file or a folder. To another file system, it copies and then removes it. With `force`, it replaces the target,
which stays if the move fails.
"""
function mv(source::AbstractString, target::AbstractString; force::Bool = false)
    from = String(source)
    to = String(target)
    check_transfer(from, to, force)
    is_real_folder(from) && check_outside(from, to)
    replace_path(from, to) && return target
    # Such a path can't be renamed, but removing it would empty the folder that it leads to.
    bare = without_last_separators(from)
    is_alias = basename(bare) in (".", "..") || ends_in_separator(from) && islink(bare)
    is_alias && throw(IOError("cannot move $(repr(from))"))
    copy_over(from, to, false)
    rm(from; recursive = true)
    return target
end

"`Base.rename(source, target)` gives a file or a folder another path in one step, and replaces a file that is there."
function rename(source::AbstractString, target::AbstractString)
    path_rename(String(source), String(target)) && return target
    throw(IOError("cannot rename $(repr(source)) to $(repr(target)), which is on another file system"))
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
