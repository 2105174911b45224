# Tests of what code logs, and of what it writes to standard error.

export @test_logs, @test_warn, @test_nowarn, @test_deprecated, TestLogger, LogRecord

"One message that a `TestLogger` has kept."
struct LogRecord
    level::Base.LogLevel
    message::Any
    kwargs::Dict{Symbol,Any}
end

"`TestLogger(; min_level = Info)` is a logger that keeps its messages in the field `logs`."
struct TestLogger <: Base.AbstractLogger
    logs::Vector{LogRecord}
    min_level::Base.LogLevel
end

TestLogger(; min_level::Base.LogLevel = Base.LogLevel(0)) = TestLogger(LogRecord[], min_level)

Base.min_enabled_level(logger::TestLogger) = logger.min_level
function Base.handle_message(logger::TestLogger, level, message, place...; details...)
    push!(logger.logs, LogRecord(level, message, Dict{Symbol,Any}(details)))
end

"""
    @test_logs [(level, message)]... [min_level = Info] [match_mode = :all] code

Tests that the code logs just these messages, or with `match_mode = :any` at least these, and gives its value.
A level is a symbol such as `:warn`, and a message is a string or a `Regex`.
"""
macro test_logs(args...)
    isempty(args) && error("`@test_logs` needs code to run")
    code, settings = args[end], args[1:end-1]
    options = [Expr(:kw, arg.args...) for arg in settings if isexpr(arg, :(=))]
    patterns = [arg for arg in settings if !isexpr(arg, :(=))]
    return esc(:($judge_logs(() -> $code, $(QuoteNode(code)), $(QuoteNode(__source__)), $(patterns...); $(options...))))
end

function judge_logs(f, code, source::LineNumberNode, patterns::Tuple...; match_mode::Symbol = :all, options...)
    logger = TestLogger(; options...)
    value = Base.with_logger(f, logger)
    holds = if match_mode === :any
        all(pattern -> any(log -> fits_log(pattern, log), logger.logs), patterns)
    else
        length(patterns) == length(logger.logs) && all(splat(fits_log), zip(patterns, logger.logs))
    end
    logged = [(log.level, log.message) for log in logger.logs]
    details = [detail("Expression", code), detail("Log Pattern", patterns), detail("Logged", logged)]
    submit(holds ? Pass(:test, value) : Fail(source, details))
    return value
end

fits_log(pattern::Tuple, log::LogRecord) = all(splat(fits_part), zip(pattern, (log.level, log.message)))
fits_part(expected, part) = expected == part
fits_part(name::Symbol, level::Base.LogLevel) = String(name) == lowercase(string(level))
fits_part(regex::Regex, message) = occursin(regex, string(message))

"`@test_warn pattern code` tests that what the code writes to `stderr` fits a pattern as `@test_throws` takes them."
macro test_warn(pattern, code)
    return :(judge_warnings(() -> $(esc(code)), $(esc(pattern)), $(QuoteNode(code)), $(QuoteNode(__source__))))
end

"`@test_nowarn code` tests that the code writes nothing to `stderr`, and gives its value."
macro test_nowarn(code)
    return :(judge_warnings(() -> $(esc(code)), isempty, $(QuoteNode(code)), $(QuoteNode(__source__))))
end

"`@test_deprecated [pattern] code` is `@test_nowarn code`, since deprecations are silent, as they are in Julia by default."
macro test_deprecated(parts...)
    return :(judge_warnings(() -> $(esc(parts[end])), isempty, $(QuoteNode(parts[end])), $(QuoteNode(__source__))))
end

function judge_warnings(f, pattern::MessagePattern, code, source::LineNumberNode)
    written = ""
    value = try
        redirect_stderr(f, Base.Capture())
    finally
        written = Base.stream_captured()
    end
    details = [detail("Expression", code), detail("Written", repr(written))]
    submit(holds_message(written, pattern) ? Pass(:test, value) : Fail(source, details))
    return value
end
