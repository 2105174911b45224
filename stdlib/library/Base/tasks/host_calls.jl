# The scheduler's side of calls from the host: async calls, coroutines, and what a limit leaves behind.
#
# Each task belongs to the call whose task has made it. The host runs one call at a time. The tasks of other calls that
# are in flight wait for their own turn, so that they run under their own limits. The tasks of a call that has ended
# run whenever any call waits.

export yield_to_host

mutable struct HostCall
    const number::Int
    # One of `:blocking`, `:async` and `:coroutine`.
    const kind::Symbol
    is_in_flight::Bool
    # It is in flight, and the host is not running it.
    is_away::Bool
    # The host wants control at the next switch.
    is_due_back::Bool
    has_made_tasks::Bool
    # Those that are ready while it is away.
    const ready::WaitList
    const alarms::Array{Alarm,1}
    main::Union{Task,Nothing}
    # The task that waits in `yield_to_host`, and what it has handed to the host, or the host replies.
    yielder::Union{Task,Nothing}
    yielded::Any

    function HostCall(number::Int, kind::Symbol)
        is_in_flight = kind !== :blocking
        return new(number, kind, is_in_flight, is_in_flight, false, false, WaitList(), Alarm[], nothing, nothing, nothing)
    end
end

@primitive function call_for_new_task()
    scheduler = SCHEDULER
    call = scheduler.current.call
    if scheduler.current === scheduler.root
        number = call_number()
        scheduler.blocking.number == number || (scheduler.blocking = HostCall(number, :blocking))
        call = scheduler.blocking
    end
    call.has_made_tasks = true
    return call
end

"""
`yield_to_host(value = nothing)` suspends the coroutine that the host is running, and hands the host a value.
It gives what the host passes when it resumes the coroutine.
"""
function yield_to_host(value = nothing)
    current_task().call.yielded = value
    return suspend_coroutine()
end

@primitive function suspend_coroutine()
    task = current_task()
    call = task.call
    (call.kind === :coroutine && call.is_in_flight) ||
        error("`yield_to_host` needs a coroutine, which the host makes with `Engine::coroutine`")
    fiber_may_switch() || refuse_to_wait(task)
    call.yielder = task
    call.is_due_back = true
    task.is_queued = true
    return wait()
end

# What a task waits for while an async function of the host is at work.
struct HostFuture end

describe_awaited(::HostFuture) = "an async function of the host"

function wait_for_host()
    task = current_task()
    task.awaited = HostFuture()
    task.is_queued = true
    return suspend()
end

# The host calls the functions below, on the root fiber.

wake_for_host(task::Task) = task.awaited isa HostFuture ? wake!(task) : nothing

function start_call(number::Int, kind::Symbol, fiber::Handle)
    call = HostCall(number, kind)
    main = Task(call, nothing)
    main.fiber = fiber
    call.main = main
    push!(call.ready, Waiter(main, main.ticket))
    return call
end

# The first thing that the fiber of a call does.
begin_call() = begin_task!(SCHEDULER.successor)

# Lets the tasks of a call run, and gives the fiber to start with. An async call may have none.
function enter_call(call::HostCall)
    scheduler = SCHEDULER
    # The root task is busy with this, whatever has been done to it.
    scheduler.root.ticket += 1
    scheduler.served = call
    call.is_away = call.is_due_back = false
    prepend!(scheduler.ready, call.ready)
    empty!(call.ready)
    yielder = call.yielder
    if yielder !== nothing
        yielder.has_error || (yielder.result = call.yielded)
        wake_first!(yielder)
        call.yielder = nothing
    end
    while (next = next_task(scheduler)) === nothing && call.kind === :coroutine
        wait_for_alarm(scheduler) || break_deadlock(call)
    end
    return fiber_of(scheduler, next)
end

# Gives the seconds until the call has something to do, which may be `Inf`.
function leave_call(call::HostCall)
    scheduler = SCHEDULER
    scheduler.current = scheduler.successor = scheduler.root
    has_work = first_waiter(scheduler.ready) !== nothing
    if has_work && (call.has_made_tasks || call.yielder === nothing)
        append!(call.ready, filter(waiter -> waiter.task.call === call, scheduler.ready))
        filter!(waiter -> waiter.task.call !== call, scheduler.ready)
    end
    due = has_work ? 0.0 : earliest_time(scheduler)
    call.is_away = true
    scheduler.served = scheduler.background
    return due == 0 || due == Inf ? due : max(due - seconds_on_clock(), 0.0)
end

break_deadlock(call::HostCall) = deliver!(call.main::Task, deadlock(call.main::Task), true)

# The other tasks of the call go on in the background.
function end_call(call::HostCall, state::Symbol, result)
    scheduler = SCHEDULER
    scheduler.current = scheduler.successor = scheduler.root
    scheduler.served = scheduler.background
    call.is_in_flight = call.is_away = call.is_due_back = false
    append!(scheduler.ready, call.ready)
    for alarm in call.alarms
        is_valid_entry(alarm) && add_alarm!(scheduler.alarms, alarm)
    end
    empty!(call.ready)
    empty!(call.alarms)
    call.yielder = call.yielded = nothing
    main = call.main
    call.main = nothing
    main === nothing && return nothing
    main.result = result
    state === :failed && (main.exception = result; main.backtrace = StackFrame[])
    return mark_finished!(main, state)
end

# No limit stops the functions below. They run in the library's own world, and each loop has a fixed length.

# Ends a call and all its tasks. None of their code runs again.
function cancel_call(call::HostCall)
    call === SCHEDULER.background && return nothing
    children_end(call.number)
    main = call.main
    main === nothing || cancel_task!(main)
    end_call(call, :failed, InterruptException())
    call.has_made_tasks || return nothing
    call.has_made_tasks = false
    ready = SCHEDULER.ready
    for task in fiber_arguments()
        task isa Task && task.call === call && cancel_task!(task)
    end
    for at in 1:length(ready)
        task = ready[at].task
        task.call === call && is_valid_entry(ready[at]) && cancel_task!(task)
    end
    filter!(is_valid_entry, ready)
    return rebuild!(SCHEDULER.alarms)
end

function cancel_task!(task::Task)
    istaskdone(task) && return nothing
    fiber = task.fiber
    fiber === nothing || fiber_end(fiber)
    abandon_wait!(task)
    task.result = task.exception = InterruptException()
    task.backtrace = StackFrame[]
    return mark_finished!(task, :failed)
end

# Does for others what the `finally` blocks of a task would have done.
function abandon_wait!(task::Task)
    task.ticket += 1
    task.is_queued = task.has_error = false
    line = task.line
    line === nothing || wake_one!(line)
    held = task.held
    for at in 1:(held === nothing ? 0 : length(held))
        give_back!(held[at], task)
    end
    task.awaited = task.line = task.held = task.scope = task.result = nothing
    return nothing
end

# After a halt in the call with this number, or after a paused call has been dropped.
# The task that was running is lost. If a limit has stopped it, so are the others of its call, which may be as endless.
function recover_scheduler(number::Int, is_at_limit::Bool)
    scheduler = SCHEDULER
    suspects = (scheduler.current, scheduler.successor)
    scheduler.current = scheduler.successor = scheduler.root
    served = scheduler.served
    abandon_wait!(scheduler.root)
    rebuild!(scheduler.alarms)
    for task in suspects
        fiber = task.fiber
        (fiber === nothing || !fiber_is_finished(fiber)) && continue
        cancel_task!(task)
        is_at_limit && cancel_call(task.call)
    end
    cancel_call(served)
    scheduler.blocking.number == number && cancel_call(scheduler.blocking)
    return nothing
end

# Lets the background tasks that are ready run, for about so many seconds.
function run_ready_tasks(seconds::Float64)
    deadline = seconds_on_clock() + seconds
    while next_task(SCHEDULER) !== nothing
        yield()
        seconds_on_clock() < deadline || break
    end
end
