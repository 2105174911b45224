# Macros for checking, showing and timing code.

export @assert, @show, @elapsed, @time, @showtime, @timev, @timed, @allocated, @allocations, @something, @main, @deprecate

"""
`@assert condition [message]` throws `AssertionError` if the condition is false.

Example:

    try @assert 1 > 2 "too small" catch e e.msg end  # => "too small"
"""
macro assert(condition, messages...)
    message = isempty(messages) ? :(string($(QuoteNode(condition)))) : :(string($(esc(messages[1]))))
    return :($(esc(condition)) ? nothing : throw(AssertionError($message)))
end

"""
`@show xs...` prints each expression and its value, and gives the last value.

Example:

    @show 1 + 2  # prints 1 + 2 = 3
"""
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
        local collecting, bytes, start = collection_seconds(), allocated_bytes(), time_ns()
        local value = $(esc(code))
        local seconds = (time_ns() - start) / 1e9
        (value = value, time = seconds, bytes = allocated_bytes() - bytes, gctime = collection_seconds() - collecting)
    end
end

"""
`@elapsed code` runs the code, and gives the seconds that it took.

Example:

    (@elapsed sum(1:100)) >= 0  # => true
"""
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

"`@allocations code` runs the code, and gives the number of objects that it has put on the heap."
macro allocations(code)
    return quote
        local count = allocated_objects()
        $(esc(code))
        allocated_objects() - count
    end
end

"`@time [label] code` runs the code, prints its time and allocation, and gives its value."
macro time(label, code)
    return :(report_time($(esc(label)), @timed $(esc(code))))
end

macro time(code)
    return :(report_time(nothing, @timed $(esc(code))))
end

"`@showtime code` is `@time` with the code as its label."
macro showtime(code)
    return :(@time $(string_of_code(code)) $(esc(code)))
end

"`@timev [label] code` is `@time`, since Fourtrack has no more to tell."
macro timev(parts...)
    return :(@time $(map(esc, parts)...))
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

"""
    function (@main)(args) ... end

Defines `main`, and makes the `fourtrack` program call it with `ARGS` once the script has run. Its result is the exit status.
"""
macro main(parts...)
    eval(__module__, :(const var"#has main" = true))
    isempty(parts) && return esc(:main)
    length(parts) == 1 && isexpr(parts[1], :function) && isexpr(parts[1].args[1], :tuple) || return esc(Expr(:call, :main, parts...))
    return esc(Expr(:function, Expr(:call, :main, parts[1].args[1].args...), parts[1].args[2]))
end

# What the `fourtrack` program calls after a script that has used `@main`.
function run_main()
    status = Main.main(ARGS)
    status === nothing || exit(status)
end

"`@deprecate old new [exported]` defines the function or the call `old` to do `new`. As in Julia by default, it gives no warning."
macro deprecate(old, new, exported::Bool = true)
    name = old
    while isexpr(name, (:where, :call))
        name = name.args[1]
    end
    definition = old isa Expr && old.head !== :. ? :($old = $new) : :($old(args...; keywords...) = $new(args...; keywords...))
    return esc(Expr(:block, exported && name isa Symbol ? Expr(:export, name) : nothing, definition))
end
