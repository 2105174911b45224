# Messages about a running program. They go to standard error.

export @debug, @info, @warn, @error

"`@info message [value | name = value]...` reports a message, and values under their names."
macro info(message, details...)
    return log_call("Info", nothing, message, details)
end

"`@warn message [value | name = value]...` is like `@info`, but for a warning, and it names its place."
macro warn(message, details...)
    return log_call("Warning", log_place(__module__, __source__), message, details)
end

"`@error message [value | name = value]...` is like `@warn`, but for an error. It doesn't throw."
macro error(message, details...)
    return log_call("Error", log_place(__module__, __source__), message, details)
end

"`@debug message [value | name = value]...` is like `@warn`, but only runs if the environment has `JULIA_DEBUG`."
macro debug(message, details...)
    return :(haskey(ENV, "JULIA_DEBUG") ? $(log_call("Debug", log_place(__module__, __source__), message, details)) : nothing)
end

log_place(m::Module, source::LineNumberNode) = "@ $m $(source.file):$(source.line)"

function log_call(level::String, place::Union{Nothing,String}, message, details::Tuple)
    labelled = map(details) do detail
        label, value = isexpr(detail, :(=)) ? detail.args : (detail, detail)
        return :($(string_of_code(label)) => $(esc(value)))
    end
    return :(write_log($level, $place, $(esc(message)), $(labelled...)))
end

function write_log(level::String, place::Union{Nothing,String}, message, details::Pair...)
    lines = map(String, split(chomp("$level: $message"), '\n'))
    for (label, value) in details
        push!(lines, string("  ", label, " = ", sprint(value isa Exception ? showerror : show, value)))
    end
    place === nothing || push!(lines, place)
    for (i, line) in enumerate(lines)
        println(stderr, length(lines) == 1 ? '[' : i == 1 ? '┌' : i == length(lines) ? '└' : '│', ' ', line)
    end
end
