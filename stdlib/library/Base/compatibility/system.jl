# Private names of Julia's for the running program, its modules and its terminal.

"Whether standard output takes colour."
get_have_color() = get(stdout, :color, false)::Bool

"The path of the file that is running, or `default` if there is none."
function source_path(default::Union{AbstractString,Nothing} = "")
    file = running_file()
    return endswith(file, ".jl") || file == PROGRAM_FILE && !isempty(file) ? abspath(file) : default
end

"The settings of Julia's command line that packages read, as they are by default."
JLOptions() = (; depwarn = Int8(0), color = Int8(0), check_bounds = Int8(1), code_coverage = Int8(0), opt_level = Int8(2),
    can_inline = Int8(1), isinteractive = Int8(isinteractive()), use_compiled_modules = Int8(0))

"Whether a module has no parent."
is_root_module(m::Module) = parentmodule(m) === m

"The module of a package that is loaded."
root_module(id::PkgId) = loaded_modules[id]

"Whether a package is loaded."
root_module_exists(id::PkgId) = haskey(loaded_modules, id)

"The module in which Julia keeps `Logging`'s core."
const CoreLogging = Logging

"What stands for a field without a value."
const undef_ref_str = "#undef"

"The options of PCRE that `match` takes."
const PCRE = (; ANCHORED = 0x80000000)

function match(regex::Regex, s::AbstractString, from::Integer, options::UInt32)
    options in (0, PCRE.ANCHORED) || throw(ArgumentError("PCRE's options other than ANCHORED are not part of Fourtrack"))
    found = match(regex, s, from)
    return found === nothing || options == 0 || found.offset == from ? found : nothing
end

"Matches what separates the parts of a path."
const path_separator_re = Sys.iswindows() ? r"[/\\]+" : r"/+"

"Whether a name in the module `from` stands for the same as it does in `owner`."
isvisible(name::Symbol, owner::Module, from::Module) =
    isdefined(owner, name) && isdefined(from, name) && global_owner(owner, name) == global_owner(from, name)

"An older name of `current_exceptions`."
catch_stack(task::Task...; include_bt::Bool = true) = current_exceptions(task...)

"`show` as it is for a type without a method of its own."
const _show_default = show_default
