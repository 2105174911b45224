# Finds the source of a package: with the host, in the active project, and then along `LOAD_PATH`.

export LOAD_PATH, DEPOT_PATH

"The folders and the projects in which `using` looks for packages, after the active project."
const LOAD_PATH = host_load_path()::Array{String,1}

"The folders in which Julia's package manager has installed packages. `JULIA_DEPOT_PATH` sets them."
const DEPOT_PATH = initial_depots()

function initial_depots()
    home = get(ENV, Sys.iswindows() ? "USERPROFILE" : "HOME", "")
    default = isempty(home) ? "" : joinpath(home, ".julia")
    entries = split(get(ENV, "JULIA_DEPOT_PATH", ""), Sys.iswindows() ? ';' : ':')
    isempty(entries[1]) && (entries[1] = default)
    return String[entry for entry in entries if !isempty(entry)]
end

"`Base.PkgId([uuid], name)` identifies a package, and `Base.PkgId(m)` the one that a module belongs to."
struct PkgId
    uuid::Union{UUID,Nothing}
    name::String
end

PkgId(name::AbstractString) = PkgId(nothing, name)
==(a::PkgId, b::PkgId) = a.name == b.name && a.uuid == b.uuid
hash(id::PkgId, seed::UInt) = hash(id.name, hash(id.uuid, seed))

# A package that has been found.
struct PackageSource
    id::PkgId
    file::String
    # The text of the file, if the host has supplied it.
    text::Union{String,Nothing}
    project::Union{TomlTable,Nothing}
end

"`Base.active_project()` is the path of the active project's file, or `nothing`."
function active_project()
    entry = host_project()
    (entry === nothing || isempty(entry) || entry == "@") && return nothing
    path = expand_entry(entry)
    path === nothing && return nothing
    return endswith(path, ".toml") ? path : something(first_file(path, PROJECT_NAMES), joinpath(path, "Project.toml"))
end

# The file or the folder that an entry of `LOAD_PATH` stands for, or `nothing`.
function expand_entry(entry::String)
    startswith(entry, '@') || return normpath(absolute_source_path(expanduser(entry)))
    entry == "@" && return active_project()
    entry == "@stdlib" && return nothing
    entry == "@." && return nearest_project_file(pwd())
    entry == "@script" && return nearest_project_file(dirname(abspath(PROGRAM_FILE)))
    name = entry == "@v#.#" ? "v1.12" : entry[2:end]
    for depot in DEPOT_PATH
        file = first_file(joinpath(depot, "environments", name), PROJECT_NAMES)
        file === nothing || return file
    end
    return nothing
end

"`Base.load_path()` lists the project files and the folders in which `using` looks, in order."
function load_path()
    paths = String[]
    for entry in ["@"; LOAD_PATH]
        path = expand_entry(entry)
        path === nothing && continue
        path = something(endswith(path, ".toml") ? path : first_file(path, PROJECT_NAMES), path)
        path in paths || push!(paths, path)
    end
    return paths
end

# One look-up. It notes each place that it has tried in vain, for the error.
struct PackageSearch
    name::String
    tried::Vector{String}
end

missed(search::PackageSearch, place::String) = (push!(search.tried, place); nothing)

# A package that depends on another names its UUID. Without one, the first project or folder that has the name decides.
function find_source(search::PackageSearch, uuid::Union{UUID,Nothing}, dependent::Union{TomlTable,Nothing})
    supplied = host_package(Symbol(search.name))
    supplied isa Tuple && return PackageSource(PkgId(search.name), supplied[1], supplied[2], nothing)
    supplied === false && missed(search, "the host's packages")
    for path in load_path()
        source = endswith(path, ".toml") ? find_in_project(search, uuid, path) : find_in_folder(search, uuid, path)
        source === nothing || return source
    end
    return dependent === nothing ? nothing : find_in_sources(search, uuid, dependent)
end

function find_in_folder(search::PackageSearch, uuid::Union{UUID,Nothing}, folder::String)
    name = search.name
    for path in (joinpath(folder, name), joinpath(folder, "$name.jl"))
        source = isfile(path) && !endswith(path, ".jl") ? nothing : source_at(name, path)
        source === nothing && continue
        (uuid === nothing || source.id.uuid in (uuid, nothing)) && return source
        return missed(search, "$path, whose UUID is not $uuid")
    end
    return missed(search, "the folder $folder" * (isdir(folder) ? "" : ", which does not exist"))
end

function find_in_project(search::PackageSearch, uuid::Union{UUID,Nothing}, file::String)
    isfile(file) || return missed(search, "the project $file, which does not exist")
    project = TomlTable(file)
    if text_setting(project, "name") == search.name && (uuid === nothing || uuid == uuid_setting(project, "uuid"))
        return source_in(search, dirname(file), project)
    end
    uuid === nothing && (uuid = uuid_setting(section(project, "deps"), search.name))
    uuid === nothing && return missed(search, "the project $file, whose [deps] do not list it")
    manifest = manifest_of(project)
    entry = manifest === nothing ? nothing : manifest_entry(manifest, PkgId(uuid, search.name))
    entry === nothing || return find_in_manifest(search, uuid, entry)
    source = find_in_sources(search, uuid, project)
    source === nothing || return source
    manifest === nothing && return missed(search, "the project $file, which has no manifest and no path for it")
    return missed(search, "$(manifest.file), which has no entry for it with the UUID $uuid")
end

function find_in_sources(search::PackageSearch, uuid::Union{UUID,Nothing}, project::TomlTable)
    path = path_setting(section(section(project, "sources"), search.name), "path")
    return path === nothing ? nothing : source_in(search, path, project)
end

function find_in_manifest(search::PackageSearch, uuid::UUID, entry::TomlTable)
    path = path_setting(entry, "path")
    path === nothing || return source_in(search, path, entry)
    tree_hash = text_setting(entry, "git-tree-sha1")
    tree_hash === nothing && return missed(search, "$(entry.file), which lists it as a part of Julia")
    length(tree_hash) == 40 && all(isxdigit, tree_hash) || throw(malformed(entry, "git-tree-sha1", "40 hex digits"))
    version = version_folder(uuid, hex2bytes(tree_hash))
    isempty(DEPOT_PATH) && missed(search, "$(entry.file), which puts it in a depot, while DEPOT_PATH is empty")
    for depot in DEPOT_PATH
        source = source_in(search, joinpath(depot, "packages", search.name, version), entry)
        source === nothing || return source
    end
    return nothing
end

function source_in(search::PackageSearch, path::String, named_by::TomlTable)
    source = source_at(search.name, path)
    source === nothing || return source
    lack = isdir(path) ? "has no $(joinpath("src", search.name)).jl" : "does not exist"
    return missed(search, "$path, to which $(named_by.file) leads, and which $lack")
end

# The package that a file is, or that a folder holds.
function source_at(name::String, path::String)
    isfile(path) && return PackageSource(PkgId(name), path, nothing, nothing)
    isdir(path) || return nothing
    project = project_in(path)
    file = project === nothing ? nothing : path_setting(project, "entryfile")
    file === nothing && (file = joinpath(path, "src", "$name.jl"))
    isfile(file) || return nothing
    return PackageSource(PkgId(project === nothing ? nothing : uuid_setting(project, "uuid"), name), file, nothing, project)
end

"`Base.current_project([folder])` is the project file in a folder or the nearest one around it, or `nothing`."
current_project(folder::AbstractString = pwd()) = nearest_project_file(abspath(folder))

"`Base.find_package(name)` is the path of the file that `using` would load, or `nothing`."
function find_package(name::AbstractString)
    source = find_source(PackageSearch(name, String[]), nothing, nothing)
    return source === nothing ? nothing : source.file
end

"`Base.identify_package(name)` is the `PkgId` of the package that `using` would load, or `nothing`."
function identify_package(name::AbstractString)
    source = find_source(PackageSearch(name, String[]), nothing, nothing)
    return source === nothing ? nothing : source.id
end

"`Base.locate_package(id)` is the path of a package's file, or `nothing`."
function locate_package(id::PkgId)
    source = find_source(PackageSearch(id.name, String[]), id.uuid, nothing)
    return source === nothing ? nothing : source.file
end

# Like `find_package`, for the language server, which loads nothing. `dependent` is the file of the package that asks, if one does.
function find_package_for(name::String, dependent::Union{String,Nothing})
    project = dependent === nothing ? nothing : project_in(dirname(dirname(dependent)))
    uuid = project === nothing ? nothing : uuid_setting(section(project, "deps"), name)
    source = find_source(PackageSearch(name, String[]), uuid, project)
    return source === nothing ? nothing : source.file
end
