# The scheduler, which runs one task at a time, in the order in which they become ready.
#
# A limit can stop a script between any two statements here, and the tasks of other calls must survive that.
# So a task is never taken out of a list. Its ticket changes instead, which voids all its entries with one store.

"An entry in a list of tasks. It counts as long as the task's ticket stays the same."
struct Waiter
    task::Task
    ticket::Int
end

const WaitList = Array{Waiter,1}

mutable struct Scheduler
    current::Task
    # The task that `current` is handing over to, or else the last that one has.
    successor::Task
    # It runs each blocking call from the host, on the root fiber.
    const root::Task
    const ready::WaitList
    # Those of all tasks that belong to no call in flight.
    const alarms::Array{Alarm,1}
    alarms_set::Int
    # The tasks that no call has made belong to this, and nothing cancels it.
    const background::HostCall
    # The async call or the coroutine that the host is running, or else the background.
    served::HostCall
    # The latest blocking call that has made a task.
    blocking::HostCall
end

const SCHEDULER = new_scheduler()

function new_scheduler()
    note_scheduler()
    background = HostCall(0, :blocking)
    root = Task(background, nothing)
    root.is_started = true
    # The queue moves through its buffer, and must be moved back whenever it reaches the end.
    ready = sizehint!(WaitList(), 120)
    return Scheduler(root, root, root, ready, Alarm[], 0, background, background, background)
end

@inline is_valid_entry(waiter::Waiter) = waiter.ticket == waiter.task.ticket

@primitive begin
    "Adds a task to a list of those that wait for something."
    function enlist!(list::WaitList, task::Task)
        # Nothing else removes the void entries of a list that is never notified.
        isempty(list) || is_valid_entry(list[end]) || pop!(list)
        isempty(list) || is_valid_entry(list[(length(list)+1)>>1]) || filter!(is_valid_entry, list)
        task.is_queued = true
        push!(list, Waiter(task, task.ticket))
        return nothing
    end

    "The task that has been longest in a list, or `nothing`."
    @inline function first_waiter(list::WaitList)
        while !isempty(list)
            waiter = list[1]
            is_valid_entry(waiter) && return waiter.task
            popfirst!(list)
        end
        return nothing
    end

    "Makes a task ready, which takes it out of every other list."
    @inline function wake!(task::Task)
        call = task.call
        call.is_away && call.kind === :async && note_woken_call(call.number)
        push!(call.is_away ? call.ready : SCHEDULER.ready, Waiter(task, task.ticket + 1))
        task.ticket += 1
        task.is_queued = true
        return nothing
    end

    "Makes a task the next to run."
    function wake_first!(task::Task)
        wake!(task)
        task.call.is_away || pushfirst!(SCHEDULER.ready, Waiter(task, task.ticket))
        return nothing
    end

    @inline function wake_one!(list::WaitList)
        task = first_waiter(list)
        task === nothing || wake!(task)
        return nothing
    end

    @inline function wake_all!(list::WaitList)
        while (task = first_waiter(list)) !== nothing
            wake!(task)
        end
    end

    "Waits in a list until it is woken. The caller then looks again whether `awaited` has come."
    function wait_in(list::WaitList, awaited)
        task = SCHEDULER.current
        enlist!(list, task)
        task.awaited = awaited
        task.line = list
        return suspend()
    end

    "Runs other tasks until this one is ready. It throws what another task has sent as an error."
    @noinline function suspend()
        scheduler = SCHEDULER
        task = scheduler.current
        while (next = next_task(scheduler)) !== task
            if next === nothing && task === scheduler.root
                wait_for_alarm(scheduler) || begin_turn!(task, deadlock(task))
            else
                fiber_switch(fiber_of(scheduler, next)) || refuse_to_wait(task)
                scheduler.current = task
                # The root task also gets control when there is nothing to do.
                task === scheduler.root || break
            end
        end
        return begin_turn!(task)
    end

    "Lets the tasks that are ready run, unless that is not possible here."
    function offer_turn()
        fiber_may_switch() || return nothing
        wake!(SCHEDULER.current)
        return suspend()
    end
end

@inline function next_task(scheduler::Scheduler)
    served = scheduler.served
    served.is_due_back && fiber_may_switch() && return nothing
    isempty(scheduler.alarms) || ring!(scheduler.alarms)
    isempty(served.alarms) || ring!(served.alarms)
    return first_waiter(scheduler.ready)
end

@inline function fiber_of(scheduler::Scheduler, next::Union{Task,Nothing})
    next === nothing && return nothing
    scheduler.successor = next
    return next.fiber
end

@inline function begin_turn!(task::Task)
    task.ticket += 1
    task.is_queued = false
    task.awaited = nothing
    task.has_error && throw_sent_error(task)
    task.line = nothing
    return nothing
end

@noinline function throw_sent_error(task::Task)
    # It may have been woken as the one that can go on, and the next in line must then have that chance.
    line = task.line
    line === nothing || wake_one!(line)
    exception = task.result
    task.has_error = false
    task.result = task.line = nothing
    throw(exception)
end

function begin_turn!(task::Task, exception::Exception)
    task.result = exception
    task.has_error = true
    return begin_turn!(task)
end

@noinline function refuse_to_wait(task::Task)
    reason = "a task cannot be suspended within a function of the host, a generated function or a compile-time hook"
    return begin_turn!(task, ErrorException(reason))
end

# How many links of a chain of waiting tasks a message shows.
const LONGEST_WAIT_CHAIN = 6

@noinline function deadlock(task::Task)
    chain = String[]
    while length(chain) < LONGEST_WAIT_CHAIN
        awaited = task.awaited
        push!(chain, describe_awaited(awaited))
        holder = holder_of(awaited)
        holder === nothing && break
        task = holder
    end
    waits = join(chain, ", which waits for ")
    return ConcurrencyViolationError("deadlock: the call waits for $waits, and no task or timer is left to end that")
end

describe_awaited(awaited) = "a $(nameof(typeof(awaited)))"
describe_awaited(::Nothing) = "a call of `schedule`"
describe_awaited(task::Task) = task.is_started || task.is_queued ? "a task" : "a task that has not been scheduled"

# The task that must go on before `awaited` can come.
holder_of(awaited) = nothing
holder_of(task::Task) = task.is_started ? task : nothing
