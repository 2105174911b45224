# Macros for checking, showing and timing code.

export @assert, @show, @elapsed, @time, @timed, @allocated, @something

"`@assert condition [message]` throws `AssertionError` if the condition is false."
macro assert(condition, messages...)
    message = isempty(messages) ? :(string($(QuoteNode(condition)))) : :(string($(esc(messages[1]))))
    return :($(esc(condition)) ? nothing : throw(AssertionError($message)))
end

"`@show xs...` prints each expression and its value, and gives the last value."
macro show(expressions...)
    block = Expr(:block, nothing)
    for expression in expressions
        push!(block.args, :(show_labelled($(string_of_code(expression)), $(esc(expression)))))
    end
    return block
end

function show_labelled(label::String, value)
    println(label, " = ", repr(value))
    return value
end

"`@timed code` is a named tuple of the code's `value`, its `time` in seconds, and the `bytes` that it allocated."
macro timed(code)
    return quote
        local bytes, start = allocated_bytes(), time_ns()
        local value = $(esc(code))
        local seconds = (time_ns() - start) / 1e9
        (value = value, time = seconds, bytes = allocated_bytes() - bytes)
    end
end

"`@elapsed code` runs the code, and gives the seconds that it took."
macro elapsed(code)
    return quote
        local start = time_ns()
        $(esc(code))
        (time_ns() - start) / 1e9
    end
end

"`@allocated code` runs the code, and gives the bytes that it allocated."
macro allocated(code)
    return quote
        local bytes = allocated_bytes()
        $(esc(code))
        allocated_bytes() - bytes
    end
end

"`@time [label] code` runs the code, prints its time and allocation, and gives its value."
macro time(label, code)
    return :(report_time($(esc(label)), @timed $(esc(code))))
end

macro time(code)
    return :(report_time(nothing, @timed $(esc(code))))
end

function report_time(label, measured::NamedTuple)
    whole, micro = divrem(round(Int, measured.time * 1e6), 1_000_000)
    seconds = string(whole, '.', string(micro; pad = 6))
    print(label === nothing ? lpad(seconds, 10) : "$label: $seconds", " seconds")
    println(measured.bytes == 0 ? "" : " ($(measured.bytes) bytes allocated)")
    return measured.value
end

"`@something xs...` is like `something`, but evaluates no argument after the one that it gives."
macro something(candidates...)
    code = :(something())
    for candidate in reverse(candidates)
        code = :(let value = $(esc(candidate))
            value === nothing ? $code : something(value)
        end)
    end
    return code
end
