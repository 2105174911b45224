# Reads `Project.toml` and `Manifest.toml`, and refuses what is malformed in them.

const PROJECT_NAMES = ("JuliaProject.toml", "Project.toml")
const MANIFEST_NAMES = ("JuliaManifest-v1.12.toml", "Manifest-v1.12.toml", "JuliaManifest.toml", "Manifest.toml")

# A table of a TOML file, with what an error needs to name it.
struct TomlTable
    file::String
    prefix::String
    table::Dict{String,Any}
end

function TomlTable(file::String)
    table = TOML.tryparsefile(file)
    table isa Dict || throw(ArgumentError("cannot read $file: $(sprint(showerror, table))"))
    return TomlTable(file, "", table)
end

malformed(settings::TomlTable, key::String, wanted::String) =
    ArgumentError("cannot use $(settings.file): `$(settings.prefix)$key` must be $wanted")

function text_setting(settings::TomlTable, key::String)
    value = get(settings.table, key, nothing)
    return value isa Union{String,Nothing} ? value : throw(malformed(settings, key, "a string"))
end

# A list of names, for which one name may stand.
function list_setting(settings::TomlTable, key::String)
    value = get(settings.table, key, String[])
    value isa String && return [value]
    value isa Vector && all(item -> item isa String, value) || throw(malformed(settings, key, "a list of strings"))
    return String[item for item in value]
end

function uuid_setting(settings::TomlTable, key::String)
    text = text_setting(settings, key)
    text === nothing && return nothing
    uuid = tryparse(UUID, text)
    return uuid === nothing ? throw(malformed(settings, key, "a UUID, and \"$text\" is none")) : uuid
end

function section(settings::TomlTable, key::String, value = get(Dict{String,Any}, settings.table, key))
    value isa Dict{String,Any} || throw(malformed(settings, key, "a table"))
    return TomlTable(settings.file, "$(settings.prefix)$key.", value)
end

# A path in a file starts at the folder of that file.
function path_setting(settings::TomlTable, key::String)
    path = text_setting(settings, key)
    return path === nothing ? nothing : normpath(dirname(settings.file), path)
end

function first_file(folder::String, names::Tuple)
    for name in names
        file = joinpath(folder, name)
        isfile(file) && return file
    end
    return nothing
end

function project_in(folder::String)
    file = first_file(folder, PROJECT_NAMES)
    return file === nothing ? nothing : TomlTable(file)
end

# The project file in a folder or the nearest one around it. The search ends where the host's grant does.
function nearest_project_file(folder::String)
    path_is_reachable(folder) || return nothing
    file = first_file(folder, PROJECT_NAMES)
    return file !== nothing || dirname(folder) == folder ? file : nearest_project_file(dirname(folder))
end

# The projects of a workspace share the manifest of the project around them.
function manifest_of(project::TomlTable)
    folder = dirname(project.file)
    file = path_setting(project, "manifest")
    file === nothing && (file = first_file(folder, MANIFEST_NAMES))
    file === nothing || return TomlTable(file)
    outer_file = dirname(folder) == folder ? nothing : nearest_project_file(dirname(folder))
    outer_file === nothing && return nothing
    outer = TomlTable(outer_file)
    members = list_setting(section(outer, "workspace"), "projects")
    return any(member -> samefile(joinpath(dirname(outer_file), member), folder), members) ? manifest_of(outer) : nothing
end

function manifest_entry(manifest::TomlTable, id::PkgId)
    packages = haskey(manifest.table, "manifest_format") ? section(manifest, "deps") : manifest
    entries = get(packages.table, id.name, [])
    entries isa Vector || throw(malformed(packages, id.name, "a list of tables"))
    for table in entries
        entry = section(packages, id.name, table)
        uuid_setting(entry, "uuid") == id.uuid && return entry
    end
    return nothing
end

# The name of the folder in which a depot keeps one version of a package.
function version_folder(uuid::UUID, tree_hash::Vector{UInt8})
    # The digits are those of the CRC-32C of the two, in base 62.
    checksum = typemax(UInt32)
    for byte in Iterators.flatten((((UInt128(uuid) >> shift) % UInt8 for shift in 0:8:120), tree_hash))
        checksum ⊻= byte
        for _ in 1:8
            checksum = checksum >> 1 ⊻ (isodd(checksum) ? 0x82f63b78 : 0x00000000)
        end
    end
    return String(['A':'Z'; 'a':'z'; '0':'9'][digits(Int(~checksum); base = 62, pad = 5)[1:5].+1])
end
