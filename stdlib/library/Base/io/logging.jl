# Messages about a running program. They go to the current logger, which at first writes to standard error.

export @debug, @info, @warn, @error

"How important a message is. `Debug`, `Info`, `Warn` and `Error` are the levels -1000, 0, 1000 and 2000."
struct LogLevel
    level::Int32
end

isless(a::LogLevel, b::LogLevel) = a.level < b.level
function show(io::IO, level::LogLevel)
    i = findfirst(==(level.level), (-1000, 0, 1000, 2000))
    print(io, i === nothing ? "LogLevel($(level.level))" : ("Debug", "Info", "Warn", "Error")[i])
end

"The supertype of loggers. One has methods of `min_enabled_level` and `handle_message`."
abstract type AbstractLogger end

"`ConsoleLogger(stream = stderr, min_level = Info)` writes messages to a stream."
struct ConsoleLogger <: AbstractLogger
    stream::IO
    min_level::LogLevel
end

ConsoleLogger(stream::IO = stderr) = ConsoleLogger(stream, LogLevel(0))
ConsoleLogger(min_level::LogLevel) = ConsoleLogger(stderr, min_level)

"A logger that drops all messages."
struct NullLogger <: AbstractLogger end

"`min_enabled_level(logger)` is the lowest level of the messages that a logger wants."
min_enabled_level(logger::ConsoleLogger) = logger.min_level
min_enabled_level(::NullLogger) = LogLevel(typemax(Int32))

const GLOBAL_LOGGER = Ref{AbstractLogger}(ConsoleLogger())
const SCOPED_LOGGER = ScopedValue{AbstractLogger}()
const HIGHEST_DISABLED_LEVEL = Ref(LogLevel(typemin(Int32)))
# How often each place with a `maxlog` has been reached.
const LOG_COUNTS = Dict{LineNumberNode,Int}()

"`current_logger()` is the logger that gets messages now."
current_logger() = something(look_up_scoped(SCOPED_LOGGER), global_logger())

"`global_logger([logger])` gives the logger that is used outside `with_logger`, and replaces it if given another."
global_logger() = GLOBAL_LOGGER[]
function global_logger(logger::AbstractLogger)
    previous = GLOBAL_LOGGER[]
    GLOBAL_LOGGER[] = logger
    return previous
end

"`with_logger(f, logger)` calls `f()`, and sends its messages, and those of its tasks, to the logger."
with_logger(f, logger::AbstractLogger) = call_in_scope(f, SCOPED_LOGGER => logger)

"`disable_logging(level)` drops all later messages of this level and below."
disable_logging(level::LogLevel) = (HIGHEST_DISABLED_LEVEL[] = level; nothing)

"`@info message [value | name = value]...` reports a message, and values under their names. `maxlog = n` limits repeats."
macro info(message, details...)
    return log_call(LogLevel(0), __module__, __source__, message, details)
end

"`@warn message [value | name = value]...` is like `@info`, but for a warning, and it names its place."
macro warn(message, details...)
    return log_call(LogLevel(1000), __module__, __source__, message, details)
end

"`@error message [value | name = value]...` is like `@warn`, but for an error. It doesn't throw."
macro error(message, details...)
    return log_call(LogLevel(2000), __module__, __source__, message, details)
end

"`@debug message [value | name = value]...` is like `@warn`, but needs a logger that asks for it, or `JULIA_DEBUG` in `ENV`."
macro debug(message, details...)
    return log_call(LogLevel(-1000), __module__, __source__, message, details)
end

function log_call(level, m::Module, source::LineNumberNode, message, details::Tuple)
    labelled = map(details) do detail
        isexpr(detail, :...) && return Expr(:..., esc(detail.args[1]))
        label, value = isexpr(detail, :(=)) ? detail.args : (detail, detail)
        return :($(QuoteNode(label isa Symbol ? label : Symbol(string_of_code(label)))) => $(esc(value)))
    end
    return :(is_logged($level) ? send_log($level, $(esc(message)), $m, $(QuoteNode(source)); $(labelled...)) : nothing)
end

function is_logged(level::LogLevel)
    level > HIGHEST_DISABLED_LEVEL[] || return false
    return level >= min_enabled_level(current_logger()) || level.level < 0 && haskey(ENV, "JULIA_DEBUG")
end

function send_log(level::LogLevel, message, m::Module, source::LineNumberNode; maxlog = nothing, details...)
    maxlog === nothing || (LOG_COUNTS[source] = get(LOG_COUNTS, source, 0) + 1) <= maxlog || return nothing
    place = (m, nameof(m), Symbol(source), string(source.file), source.line)
    handle_message(current_logger(), level, message, place...; details...)
    return nothing
end

"`handle_message(logger, level, message, module, group, id, file, line; details...)` gives a logger one message."
handle_message(::NullLogger, parts...; details...) = nothing
function handle_message(logger::ConsoleLogger, level::LogLevel, message, m, group, id, file, line; details...)
    lines = map(String, split(chomp("$(level.level == 1000 ? "Warning" : level): $message"), '\n'))
    for (label, value) in details
        rows = split(logged_text(value), '\n')
        push!(lines, length(rows) == 1 ? "  $label = $(rows[1])" : "  $label =")
        length(rows) == 1 || append!(lines, "   " .* rows)
    end
    0 <= level.level < 1000 || push!(lines, "@ $m $file:$line")
    for (i, text) in enumerate(lines)
        margin = length(lines) == 1 ? '[' : i == 1 ? '┌' : i == length(lines) ? '└' : '│'
        println(logger.stream, margin, ' ', text)
    end
end

logged_text(value) = repr(PlainText(), value; context = :limit => true)
logged_text(exception::Exception) = sprint(showerror, exception)
logged_text(caught::Tuple{Exception,Any}) = logged_text(caught[1])
