# Waiting for time to pass.

export sleep, Timer, timedwait

"`sleep(seconds)` waits, and lets other tasks run meanwhile."
@primitive function sleep(seconds::Real)
    seconds >= 0 || throw(ArgumentError("cannot sleep for $seconds seconds"))
    due = seconds_on_clock() + Float64(seconds)
    fiber_may_switch() || return block_until(due)
    set_alarm!(current_task(), due)
    return suspend()
end

"""
    Timer(delay; interval = 0)
    Timer(callback, delay; interval = 0)

Wakes the tasks that wait on it after `delay` seconds, and then after each `interval` unless that is 0, until it is closed.
With a `callback`, a task calls that with the timer each time.
"""
mutable struct Timer
    const timeout::Float64
    const interval::Float64
    # The next time that no wait has ended at. It is `Inf` when there is none.
    due::Float64
    # The time at which waits have last ended.
    last_due::Float64
    is_closed::Bool
    const waiters::WaitList

    function Timer(delay::Real; interval::Real = 0.0)
        delay >= 0 || throw(ArgumentError("timer cannot have negative timeout of $delay seconds"))
        interval >= 0 || throw(ArgumentError("timer cannot have negative repeat interval of $interval seconds"))
        return new(delay, interval, seconds_on_clock() + delay, -Inf, false, WaitList())
    end
end

function Timer(callback::Function, delay::Real; interval::Real = 0.0, spawn = nothing)
    timer = Timer(delay; interval)
    @async try
        while wait_until_due(timer)
            callback(timer)
            isopen(timer) || break
        end
    catch exception
        println(stderr, "Error in Timer:\n", failure_text(exception, catch_backtrace()))
    end
    return timer
end

isopen(timer::Timer) = !timer.is_closed && (timer.interval > 0 || seconds_on_clock() < timer.due)

function close(timer::Timer)
    timer.is_closed = true
    timer.due = Inf
    return wake_all!(timer.waiters)
end

wait(timer::Timer) = wait_until_due(timer) ? nothing : throw(EOFError())

# A timer that nothing waits on sets no alarm, so it costs nothing and hides no deadlock.
@primitive function wait_until_due(timer::Timer)
    due = timer.due
    task = current_task()
    while timer.due == due && seconds_on_clock() < due && !timer.is_closed
        enlist!(timer.waiters, task)
        set_alarm!(task, due)
        suspend()
    end
    timer.due == due && !timer.is_closed && advance!(timer)
    return timer.last_due == due
end

function advance!(timer::Timer)
    timer.last_due = timer.due
    timer.is_closed = timer.interval == 0
    timer.due = timer.is_closed ? Inf : seconds_on_clock() + timer.interval
    return nothing
end

function show(io::IO, timer::Timer)
    print(io, "Timer (", isopen(timer) ? "open" : "closed", ", timeout: ", timer.timeout, " s")
    timer.interval > 0 && print(io, ", interval: ", timer.interval, " s")
    print(io, ") @0x", string(objectid(timer); base = 16, pad = 16))
end

"`timedwait(test, seconds; pollint = 0.1)` calls `test()` until that is true or the time is up: `:ok` or `:timed_out`."
function timedwait(test, seconds::Real; pollint::Real = 0.1)
    pollint >= 0.001 || throw(ArgumentError("pollint must be ≥ 1 millisecond"))
    deadline = seconds_on_clock() + seconds
    while !test()
        seconds_on_clock() > deadline && return :timed_out
        sleep(pollint)
    end
    return :ok
end
