# Paths as text, with `/` between their parts.

export joinpath, splitdrive, splitdir, dirname, basename, splitext, splitpath
export isabspath, isdirpath, normpath, abspath, relpath

"`isabspath(path)` says whether a path starts at the root."
isabspath(path::AbstractString) = startswith(path, '/')

"`isdirpath(path)` says whether a path can only name a folder."
isdirpath(path::AbstractString) = basename(path) in ("", ".", "..")

"""
`joinpath(parts...)` joins the parts of a path. An absolute part drops those before it.

Example:

    splitpath(joinpath("data", "a.csv"))  # => ["data", "a.csv"]
"""
joinpath(parts::AbstractString...) = joinpath(parts)
function joinpath(parts::Union{Tuple,AbstractArray})
    path = ""
    for part in parts
        path = isabspath(part) || isempty(path) ? String(part) : string(path, endswith(path, '/') ? "" : "/", part)
    end
    return path
end

"`splitdir(path)` is `(dirname(path), basename(path))`."
function splitdir(path::AbstractString)
    slash = findlast('/', path)
    slash === nothing && return ("", String(path))
    folder = rstrip(path[1:slash], '/')
    return (isempty(folder) ? "/" : String(folder), String(path[slash+1:end]))
end

"`splitdrive(path)` is `(\"\", path)`, since paths have no drives."
splitdrive(path::AbstractString) = ("", String(path))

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
    parts = map(String, split(path, '/'; keepempty = false))
    return isabspath(path) ? pushfirst!(parts, "/") : isempty(parts) ? [""] : parts
end

"`normpath(parts...)` joins a path, and removes its `.` and `..` parts where it can."
function normpath(parts::AbstractString...)
    path, kept = joinpath(parts), String[]
    for part in split(path, '/'; keepempty = false)
        if part == ".." && !isempty(kept) && kept[end] != ".."
            pop!(kept)
        elseif part != "." && !(part == ".." && isabspath(path))
            push!(kept, part)
        end
    end
    isempty(kept) && return isabspath(path) ? "/" : "."
    return string(isabspath(path) ? "/" : "", join(kept, '/'), isdirpath(path) && kept[end] != ".." ? "/" : "")
end

"`abspath(parts...)` joins a path, and makes it start at the root."
abspath(parts::AbstractString...) = isabspath(joinpath(parts)) ? normpath(parts...) : normpath(pwd(), parts...)

"`relpath(path, start = \".\")` is the path that leads from the folder `start` to `path`."
function relpath(path::AbstractString, start::AbstractString = ".")
    (isempty(path) || isempty(start)) && throw(ArgumentError("the paths must not be empty"))
    down, up = splitpath(abspath(path)), splitpath(abspath(start))
    while !isempty(down) && !isempty(up) && down[1] == up[1]
        popfirst!(down)
        popfirst!(up)
    end
    return isempty(down) && isempty(up) ? "." : joinpath(append!(fill("..", length(up)), down))
end
