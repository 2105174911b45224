# Calling a function again when it throws.

export retry, ExponentialBackOff

"`ExponentialBackOff(; n = 1, first_delay = 0.05, max_delay = 10.0, factor = 5.0, jitter = 0.1)` gives `n` growing delays."
struct ExponentialBackOff
    n::Int
    first_delay::Float64
    max_delay::Float64
    factor::Float64
    jitter::Float64
end

function ExponentialBackOff(; n = 1, first_delay = 0.05, max_delay = 10.0, factor = 5.0, jitter = 0.1)
    return ExponentialBackOff(n, first_delay, max_delay, factor, jitter)
end

length(delays::ExponentialBackOff) = delays.n
eltype(::Type{ExponentialBackOff}) = Float64
function iterate(delays::ExponentialBackOff, (left, delay) = (delays.n, delays.first_delay))
    left < 1 && return nothing
    return (min(delay, delays.max_delay), (left - 1, delay * delays.factor * (1 + delays.jitter * (2rand() - 1))))
end

"""
    retry(f; delays = ExponentialBackOff(), check = nothing)

A function that calls `f`, and if that throws, again after each delay. `check(state, exception)` may forbid another try.
"""
function retry(f; delays = ExponentialBackOff(), check = nothing)
    return function (args...; keywords...)
        next = iterate(delays)
        while next !== nothing
            delay, state = next
            try
                return f(args...; keywords...)
            catch exception
                verdict = check === nothing || check(state, exception)
                state, allowed = verdict isa Tuple ? verdict : (state, verdict)
                allowed || rethrow()
            end
            sleep(delay)
            next = iterate(delays, state)
        end
        return f(args...; keywords...)
    end
end
