# Choosing where log messages go. Base has the machinery, since its macros need it.

export AbstractLogger, ConsoleLogger, SimpleLogger, NullLogger, LogLevel, Debug, Info, Warn, Error
export current_logger, global_logger, with_logger, disable_logging, @logmsg, BelowMinLevel, AboveMaxLevel
export @debug, @info, @warn, @error

"The level of `@debug`."
const Debug = LogLevel(-1000)
"The level of `@info`."
const Info = LogLevel(0)
"The level of `@warn`."
const Warn = LogLevel(1000)
"The level of `@error`."
const Error = LogLevel(2000)

"A level below every other."
const BelowMinLevel = LogLevel(-1000001)
"A level above every other."
const AboveMaxLevel = LogLevel(1000001)

"Another name for `ConsoleLogger`."
const SimpleLogger = ConsoleLogger

"`@logmsg level message [value | name = value]...` is like `@info`, for any `LogLevel`."
macro logmsg(level, message, details...)
    return log_call(esc(level), __module__, __source__, message, details)
end
