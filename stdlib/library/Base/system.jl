# The running program: its arguments, its clock and its end.

export ARGS, PROGRAM_FILE, ENV, withenv, GC, exit, atexit, isinteractive, time, time_ns, Sys, getpid, gethostname

"The arguments that the script was given, as a vector of strings."
const ARGS = program_arguments()::Array{String,1}

"The path of the script, as it was given."
const PROGRAM_FILE = program_file()

# A dictionary that stores whatever it is given as a string.
struct EnvDict <: AbstractDict{String,String}
    variables::Dict{String,String}
end

"The environment variables. Changes are seen only by this engine."
const ENV = EnvDict(read_environment())

# Windows ignores case in the names.
variable_key(name) = Sys.iswindows() && name isa AbstractString ? uppercase(name) : name

length(env::EnvDict) = length(env.variables)
iterate(env::EnvDict, state...) = iterate(env.variables, state...)
get(env::EnvDict, name, default) = get(env.variables, variable_key(name), default)
get(default::Union{Function,Type}, env::EnvDict, name) = get(default, env.variables, variable_key(name))
function setindex!(env::EnvDict, value, name::AbstractString)
    text = string(value)
    '\0' in name * text && throw(ArgumentError("the environment cannot hold a NUL, as in $(repr(name => text))"))
    env.variables[variable_key(name)] = text
    return env
end
get!(default::Callable, env::EnvDict, name::AbstractString) = get(() -> (env[name] = default()), env, name)
get!(env::EnvDict, name::AbstractString, default) = get!(Returns(default), env, name)
delete!(env::EnvDict, name) = (delete!(env.variables, variable_key(name)); env)
pop!(env::EnvDict, name) = pop!(env.variables, variable_key(name))
pop!(env::EnvDict, name, default) = pop!(env.variables, variable_key(name), default)
empty!(env::EnvDict) = (empty!(env.variables); env)
copy(env::EnvDict) = copy(env.variables)

function read_environment()
    texts = environment_variables()::Array{String,1}
    return Dict{String,String}(variable_key(texts[i]) => texts[i+1] for i in 1:2:length(texts))
end

"`withenv(f, name => value, ...)` calls `f()` with those environment variables. A value of `nothing` unsets one."
function withenv(f, settings::Pair...)
    assign((name, value)) = value === nothing ? delete!(ENV, name) : ENV[name] = string(value)
    before = map(setting -> setting.first => get(ENV, setting.first, nothing), settings)
    foreach(assign, settings)
    try
        return f()
    finally
        foreach(assign, before)
    end
end

"""
`Base.get_bool_env(name, default)` reads a variable such as `yes` or `0` as a `Bool`. It gives the `default` if that is
unset or empty, and `nothing` if it is no such word, unless told to `throw`.
"""
get_bool_env(name::AbstractString, default::Bool; throw::Bool = false) = get_bool_env(Returns(default), name; throw)
function get_bool_env(default::Callable, name::AbstractString; throw::Bool = false)
    word = get(ENV, name, "")
    isempty(word) && return default()
    lowercase(word) in ("t", "true", "y", "yes", "1") && return true
    lowercase(word) in ("f", "false", "n", "no", "0") && return false
    return throw ? Base.throw(ArgumentError("the value of `$name`, $(repr(word)), is not a Bool")) : nothing
end

"`exit(status = 0)` ends the program."
exit(status::Integer = 0) = exit_program(Int(status))

const EXIT_HOOKS = Any[]

"`atexit(f)` has `f()` called when the program ends, before the functions that were given earlier."
function atexit(f)
    push!(EXIT_HOOKS, f)
    return note_exit_hook()
end

function run_exit_hooks()
    while !isempty(EXIT_HOOKS)
        invokelatest(pop!(EXIT_HOOKS))
    end
    queue_all_finalizers()
    return run_due_finalizers()
end

"`isinteractive()` says whether the code was typed at a prompt."
isinteractive() = host_is_interactive()

"`getpid([process])` is the system's number for this process, or for one that is running."
getpid() = process_id() % Int32

"`gethostname()` is the name of the machine."
gethostname() = machine_name()

"`time()` is the number of seconds since 1970."
@primitive time() = clock_seconds()

"`time_ns()` reads a clock that counts nanoseconds and never goes back."
@primitive time_ns() = clock_nanoseconds()
