# Paths as text. On Windows both `/` and `\` separate the parts, and a drive may stand before them.

export joinpath, splitdrive, splitdir, dirname, basename, splitext, splitpath
export isabspath, isdirpath, normpath, abspath, relpath

native_separator() = Sys.iswindows() ? "\\" : "/"
is_separator(c::AbstractChar) = c == '/' || c == '\\' && Sys.iswindows()
starts_at_root(path::AbstractString) = !isempty(path) && is_separator(first(path))
ends_in_separator(path::AbstractString) = !isempty(path) && is_separator(last(path))
without_last_separators(path::AbstractString) = rstrip(is_separator, path)

# Windows ignores case in names.
is_same_name(a::AbstractString, b::AbstractString) = Sys.iswindows() ? lowercase(a) == lowercase(b) : a == b

"`splitdrive(path)` is a tuple of the drive, such as `C:` or `\\\\host\\share`, and the rest. Only Windows has drives."
function splitdrive(path::AbstractString)
    drive = Sys.iswindows() ? drive_on_windows(String(path)) : ""
    return (drive, String(chopprefix(path, drive)))
end

@noinline function drive_on_windows(path::String)
    found = match(r"^(?:[^\\/]+:|[\\/]{2}(?:\?[\\/]UNC[\\/])?[^\\/]+[\\/][^\\/]+)", path)
    return found === nothing ? "" : String(found.match)
end

"`isabspath(path)` says whether a path starts at the root."
isabspath(path::AbstractString) = starts_at_root(path) || starts_at_root(splitdrive(path)[2])

"`isdirpath(path)` says whether a path can only name a folder."
isdirpath(path::AbstractString) = basename(path) in ("", ".", "..")

"""
`joinpath(parts...)` joins the parts of a path. An absolute part drops those before it.

Example:

    splitpath(joinpath("data", "a.csv"))  # => ["data", "a.csv"]
"""
joinpath(parts::AbstractString...) = joinpath(parts)
function joinpath(parts::Union{Tuple,AbstractArray})
    drive = path = ""
    for part in parts
        own_drive, rest = splitdrive(part)
        if !isempty(own_drive)
            is_same_name(own_drive, drive) || (path = "")
            drive = own_drive
        end
        between = ends_in_separator(path) ? "" : native_separator()
        path = starts_at_root(rest) || isempty(path) ? rest : string(path, between, rest)
    end
    # `C:name` lies in that drive's working folder, and a share has none.
    is_bare_share = starts_at_root(drive) && !isempty(path) && !starts_at_root(path)
    return string(drive, is_bare_share ? native_separator() : "", path)
end

"`splitdir(path)` is `(dirname(path), basename(path))`."
function splitdir(path::AbstractString)
    drive, rest = splitdrive(path)
    slash = findlast(is_separator, rest)
    slash === nothing && return (drive, rest)
    folder = without_last_separators(rest[1:slash])
    return (string(drive, isempty(folder) ? rest[1:1] : folder), rest[slash+1:end])
end

"`dirname(path)` is the path without its last part."
dirname(path::AbstractString) = splitdir(path)[1]

"""
`basename(path)` is the last part of a path.

Example:

    basename("data/a.csv")  # => "a.csv"
"""
basename(path::AbstractString) = splitdir(path)[2]

"`splitext(path)` is a tuple of the path without its extension, and that extension with its dot."
function splitext(path::AbstractString)
    name = basename(path)
    dot = findlast('.', name)
    extension = dot === nothing || dot == 1 ? "" : name[dot:end]
    return (String(chopsuffix(path, extension)), extension)
end

"`splitpath(path)` is a vector of the parts of a path."
function splitpath(path::AbstractString)
    drive, rest = splitdrive(path)
    parts = map(String, split(rest, is_separator; keepempty = false))
    start = starts_at_root(rest) ? drive * rest[1:1] : drive
    return isempty(start) && !isempty(parts) ? parts : pushfirst!(parts, start)
end

"`normpath(parts...)` joins a path, and removes its `.` and `..` parts where it can."
function normpath(parts::AbstractString...)
    drive, path = splitdrive(joinpath(parts))
    kept = String[]
    for part in split(path, is_separator; keepempty = false)
        if part == ".." && !isempty(kept) && kept[end] != ".."
            pop!(kept)
        elseif part != "." && !(part == ".." && starts_at_root(path))
            push!(kept, part)
        end
    end
    separator = native_separator()
    start = string(isempty(drive) ? drive : replace(drive, '/' => separator), starts_at_root(path) ? separator : "")
    isempty(kept) && return isabspath(start) ? start : start * "."
    return string(start, join(kept, separator), isdirpath(path) && kept[end] != ".." ? separator : "")
end

"`abspath(parts...)` joins a path, and makes it start at the root."
function abspath(parts::AbstractString...)
    path = isabspath(joinpath(parts)) ? joinpath(parts) : joinpath(pwd(), parts...)
    drive, rest = splitdrive(path)
    # The working folder of another drive is taken to be its root.
    return isabspath(path) ? normpath(path) : normpath(drive * native_separator(), rest)
end

"`relpath(path, start = \".\")` is the path that leads from the folder `start` to `path`."
function relpath(path::AbstractString, start::AbstractString = ".")
    (isempty(path) || isempty(start)) && throw(ArgumentError("the paths must not be empty"))
    down, up = splitpath(abspath(path)), splitpath(abspath(start))
    # No relative path leads to another drive.
    is_same_name(down[1], up[1]) || return abspath(path)
    while !isempty(down) && !isempty(up) && is_same_name(down[1], up[1])
        popfirst!(down)
        popfirst!(up)
    end
    return isempty(down) && isempty(up) ? "." : joinpath(append!(fill("..", length(up)), down))
end
