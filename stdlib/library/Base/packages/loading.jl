# Loads each package once, then the extensions that it completes, and answers questions about those that are loaded.

export pathof, pkgdir, pkgversion, include_dependency

# A package or an extension whose loading has begun.
mutable struct Package
    const source::PackageSource
    # Its file is evaluated here.
    const holder::Module
    # The package whose `using` has led to this one.
    const needed_by::Union{Package,Nothing}
    # The package that this is an extension of.
    const extends::Union{Package,Nothing}
    is_complete::Bool
    # The extensions that are not loaded yet, each with the names that it waits for.
    const waiting::Vector{Pair{String,Vector{String}}}
end

const PACKAGES = Package[]

"The module of each package that is loaded."
const loaded_modules = Dict{PkgId,Module}()

"Functions that are called with the `PkgId` of each package, once it is loaded."
const package_callbacks = Any[]

function module_of(package::Package)
    name = Symbol(package.source.id.name)
    isdefined(package.holder, name) || return nothing
    value = invokelatest(getglobal, package.holder, name)
    return value isa Module && global_owner(package.holder, name)[1] === package.holder ? value : nothing
end

# A reload that fails takes back all its definitions, those of the packages that it has loaded too.
is_usable(package::Package) = package.is_complete && module_of(package) !== nothing

function package_where(is_wanted)
    for package in PACKAGES
        is_wanted(package) && return package
    end
    return nothing
end

function package_of(m::Module)
    root = moduleroot(m)
    return root === Main ? nothing : package_where(package -> module_of(package) === root)
end

"`Base.require(into, name)` loads the package that `using name` in the module `into` stands for, and gives its module."
function require(into::Module, name::Symbol)
    dependent = package_of(into)
    source = find_dependency(into, name)
    package = package_where(package -> package.source.id == source.id && (is_usable(package) || is_within(dependent, package)))
    package === nothing && return load_package(source, dependent, nothing)
    package.is_complete || package === dependent || throw(circle_error(package, dependent))
    return module_of(package)
end

# Whether `inner` is being loaded for the sake of `outer`.
is_within(inner::Nothing, outer::Package) = false
is_within(inner::Package, outer::Package) = inner === outer || !inner.is_complete && is_within(inner.needed_by, outer)

function circle_error(first::Package, last::Package)
    chain(package) = package === first ? [package] : push!(chain(package.needed_by), package)
    steps = ("\n  $(package.source.id.name), in $(package.source.file), uses" for package in chain(last))
    name = first.source.id.name
    return ArgumentError("the package $name depends on itself, in a circle:$(join(steps))\n  $name")
end

function find_dependency(into::Module, name::Symbol)
    dependent = package_of(into)
    search = PackageSearch(String(name), String[])
    for own in (dependent, dependent === nothing ? nothing : dependent.extends)
        own !== nothing && own.source.id.name == search.name && return own.source
    end
    project = dependent === nothing ? nothing : dependent.source.project
    uuid = project === nothing ? nothing : dependency_uuid(dependent, project, search.name)
    if uuid !== nothing
        known = package_where(package -> package.source.id == PkgId(uuid, search.name))
        known === nothing || return known.source
    end
    source = find_source(search, uuid, project)
    source === nothing || return source
    # It may have been loaded from a folder that has left the load path since.
    known = package_where(package -> package.is_complete && package.source.id == PkgId(search.name))
    known === nothing || return known.source
    search.name in ABSENT_MODULES || throw(missing_package_error(search, into, dependent))
    return PackageSource(PkgId(search.name), search.name, "module $name end", nothing)
end

# Julia comes with these. Much code imports one that it seldom uses, so the import is only a warning.
const ABSENT_MODULES = split("""
    ArgTools Artifacts CRC32c Distributed Downloads FileWatching Future LazyArtifacts LibGit2 Libdl Markdown Mmap Pkg
    Profile REPL SharedArrays Sockets SparseArrays StyledStrings Tar
    """)

# A package with a UUID may use only what its project lists.
function dependency_uuid(dependent::Package, project::TomlTable, name::String)
    uuid = uuid_setting(section(project, "deps"), name)
    uuid === nothing && dependent.extends !== nothing && (uuid = uuid_setting(section(project, "weakdeps"), name))
    uuid === nothing && uuid_setting(project, "uuid") !== nothing || return uuid
    throw(ArgumentError("the package $(dependent.source.id.name) uses $name, which the [deps] of $(project.file) do not list"))
end

function missing_package_error(search::PackageSearch, into::Module, dependent::Union{Package,Nothing})
    name = search.name
    if isdefined(into, Symbol(name)) && invokelatest(getglobal, into, Symbol(name)) isa Module
        return ArgumentError("there is no package $name; for the module of that name, write `using .$name`")
    end
    user = dependent === nothing ? "" : ", which $(dependent.source.id.name) uses,"
    places = isempty(search.tried) ? "There is no project, and no folder in LOAD_PATH, to look in." :
             "It was looked for in:" * join("\n  $place" for place in search.tried)
    return ArgumentError("the package $name$user was not found, and is not part of Fourtrack, which installs none.\n$places")
end

function load_package(source::PackageSource, needed_by::Union{Package,Nothing}, extends::Union{Package,Nothing})
    waiting = extends === nothing ? declared_extensions(source.project) : Pair{String,Vector{String}}[]
    package = Package(source, new_package_holder(), needed_by, extends, false, waiting)
    # An earlier attempt may have failed, or met a limit.
    filter!(other -> other.source.id != source.id || other.extends !== extends, PACKAGES)
    push!(PACKAGES, package)
    if source.file == source.id.name && source.id.name in ABSENT_MODULES
        println(stderr, "WARNING: the module ", source.id.name, " is not part of Fourtrack, so none of its names is defined.")
    end
    include_file(package.holder, source.file, source.text === nothing ? read(source.file, String) : source.text)
    m = module_of(package)
    m === nothing && throw(ArgumentError("$(source.file) must define the module $(source.id.name), and does not"))
    package.is_complete = true
    loaded_modules[source.id] = m
    load_extensions()
    for callback in package_callbacks
        invokelatest(callback, source.id)
    end
    return m
end

declared_extensions(::Nothing) = Pair{String,Vector{String}}[]
function declared_extensions(project::TomlTable)
    extensions = section(project, "extensions")
    return Pair{String,Vector{String}}[name => list_setting(extensions, name) for name in keys(extensions.table)]
end

is_loaded(name::String) =
    imported_library_module(Symbol(name)) !== nothing || any(it -> it.source.id.name == name && is_usable(it), PACKAGES)

# An extension may load more packages, so the search starts again after each.
function load_extensions()
    for package in PACKAGES
        package.is_complete && !isempty(package.waiting) || continue
        index = findfirst(extension -> all(is_loaded, extension.second), package.waiting)
        index === nothing && continue
        load_extension(package, popat!(package.waiting, index).first)
        return load_extensions()
    end
end

# As in Julia, an extension that fails is reported, and its package stays usable.
function load_extension(package::Package, name::String)
    project = package.source.project
    folder = joinpath(dirname(project.file), "ext")
    file = something(first_file(joinpath(folder, name), ("$name.jl",)), joinpath(folder, "$name.jl"))
    try
        load_package(PackageSource(PkgId(name), file, nothing, project), nothing, package)
    catch problem
        @error "Error during loading of extension $name of $(package.source.id.name): $(sprint(showerror, problem))"
    end
end

"`Base.get_extension(m, name)` is the module of an extension of the package `m`, or `nothing` if it is not loaded."
function get_extension(m::Module, name::Symbol)
    extended = package_of(m)
    extended === nothing && return nothing
    found = package_where(it -> it.is_complete && it.extends === extended && it.source.id.name == String(name))
    return found === nothing ? nothing : module_of(found)
end

function PkgId(m::Module)
    package = package_of(m)
    return package === nothing ? PkgId(String(nameof(moduleroot(m)))) : package.source.id
end

"`pathof(m)` is the path of the file that defines the package `m`, or `nothing` if `m` is no package."
function pathof(m::Module)
    package = moduleroot(m) === m ? package_of(m) : nothing
    return package === nothing ? nothing : package.source.file
end

"`pkgdir(m, parts...)` is the folder of the package that a module belongs to, or a path in it, or `nothing`."
function pkgdir(m::Module, parts::AbstractString...)
    package = package_of(m)
    package === nothing && return nothing
    (; file, project) = package.source
    folder = dirname(project === nothing ? file : project.file)
    return joinpath(project === nothing && basename(folder) == "src" ? dirname(folder) : folder, parts...)
end

"`pkgversion(m)` is the version in the project of the package that a module belongs to, or `nothing`."
function pkgversion(m::Module)
    package = package_of(m)
    project = package === nothing ? nothing : package.source.project
    text = project === nothing ? nothing : text_setting(project, "version")
    text === nothing && return nothing
    version = tryparse(VersionNumber, text)
    return version === nothing ? throw(malformed(project, "version", "a version, and \"$text\" is none")) : version
end

"`include_dependency(path)` does nothing, since packages are loaded from their source each time."
include_dependency(path::AbstractString; track_content::Bool = true) = nothing
