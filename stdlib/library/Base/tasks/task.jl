# Tasks: making them, waiting for them, and what becomes of their exceptions.

export Task, TaskFailedException, CapturedException, ConcurrencyViolationError, current_task, schedule, yield, yieldto
export wait, fetch, waitany, waitall, errormonitor, istaskdone, istaskfailed, istaskstarted, task_local_storage

"""
`Task(f)` is a call of `f()` that takes turns with others on the engine's thread. `schedule` starts it.
It runs under the overlays, and with the scoped values, of the place that made it.
"""
mutable struct Task
    # The root task has none.
    fiber::Union{Handle,Nothing}
    const call::HostCall
    ticket::Int
    is_queued::Bool
    is_started::Bool
    # `result` is to be thrown in it.
    has_error::Bool
    # `result` is an item from a channel.
    has_item::Bool
    sticky::Bool
    # One of `:runnable`, `:done` and `:failed`.
    state::Symbol
    # Until it has finished, what another task has sent it.
    result::Any
    exception::Any
    code::Any
    # What it waits for, and in which list.
    awaited::Any
    line::Union{WaitList,Nothing}
    waiters::Union{WaitList,Nothing}
    # The locks that must be given back if it is cancelled.
    held::Union{Array{Any,1},Nothing}
    storage::Any
    scope::Union{Scope,Nothing}
    backtrace::Any

    function Task(call::HostCall, code)
        return new(
            nothing, call, 0, false, false, false, false, true, :runnable,
            nothing, nothing, code, nothing, nothing, nothing, nothing, nothing, nothing, nothing,
        )
    end
end

Task(code, stack_size::Int = 0) = task_in(call_for_new_task(), code)

function task_in(call::HostCall, code)
    task = Task(call, code)
    task.scope = current_task().scope
    task.fiber = fiber_new(run_task, task)
    return task
end

function run_task(task::Task)
    try
        begin_task!(task)
        code = task.code
        task.result = code()
    catch exception
        task.result = exception
        task.exception = exception
        task.backtrace = catch_backtrace()
    end
    return end_task!(task)
end

@primitive begin
    function begin_task!(task::Task)
        SCHEDULER.current = task
        task.is_started = true
        return begin_turn!(task)
    end

    # Gives the fiber to go on with.
    function end_task!(task::Task)
        mark_finished!(task, task.backtrace === nothing ? :done : :failed)
        return fiber_of(SCHEDULER, next_task(SCHEDULER))
    end

    "`current_task()` is the task that is running."
    current_task() = SCHEDULER.current

    function waiters_of(task::Task)
        task.waiters === nothing && (task.waiters = WaitList())
        return task.waiters::WaitList
    end
end

function mark_finished!(task::Task, state::Symbol)
    task.ticket += 1
    task.is_queued = false
    waiters = task.waiters
    waiters === nothing || wake_all!(waiters)
    task.state = state
    task.code = task.fiber = task.waiters = task.awaited = task.line = task.held = nothing
    return nothing
end

"Calls `f()` in a task of its own once `task` has finished, even if that has been cancelled."
function after_task(f, task::Task)
    follower = task_in(SCHEDULER.background, f)
    istaskdone(task) ? wake!(follower) : enlist!(waiters_of(task), follower)
    return follower
end

"`istaskdone(task)` says whether a task has finished, with a result or an exception."
istaskdone(task::Task) = task.state !== :runnable

"`istaskfailed(task)` says whether a task has ended with an exception."
istaskfailed(task::Task) = task.state === :failed

"`istaskstarted(task)` says whether a task has begun to run."
istaskstarted(task::Task) = task.is_started

function show(io::IO, task::Task)
    print(io, "Task (", task.state, task.state === :runnable && task.is_started ? ", started" : "", ") @0x")
    print(io, string(objectid(task); base = 16, pad = 16))
end

"""
`schedule(task[, value]; error = false)` makes a task ready. Its call of `wait()` then gives `value`, or throws it.
"""
schedule(task::Task) = (check_runnable(task, false); wake!(task); task)

function schedule(task::Task, value; error::Bool = false)
    check_runnable(task, error)
    deliver!(task, value, error)
    return task
end

function check_runnable(task::Task, may_be_queued::Bool)
    (istaskdone(task) || task.is_queued && !may_be_queued) && error("schedule: Task not runnable")
    return nothing
end

@inline function deliver!(task::Task, value, is_error::Bool)
    task.result = value
    task.has_error = is_error
    return wake!(task)
end

"""
    wait()
    wait(x)

Suspends the running task: until it is scheduled again, or until a task has finished, a channel has an item,
a condition or an event is notified, or a timer is due.

Example:

    task = @async 1; wait(task)
    istaskdone(task)  # => true
"""
function wait()
    suspend()
    return take_result!(current_task())
end

@inline function take_result!(task::Task)
    value = task.result
    task.result = nothing
    return value
end

"`yield([task, value])` lets the other tasks that are ready run, and `task` first."
function yield()
    wake!(current_task())
    return wait()
end

function yield(task::Task, value = nothing)
    task === current_task() && throw(ConcurrencyViolationError("Cannot yield to currently running task!"))
    check_runnable(task, false)
    wake!(current_task())
    return yieldto(task, value)
end

"`yieldto(task[, value])` goes on with another task, and leaves the running one unscheduled."
function yieldto(task::Task, value = nothing)
    istaskfailed(task) && throw(task.result)
    istaskdone(task) && return value
    task.result = value
    wake_first!(task)
    return wait()
end

function wait(task::Task; throw::Bool = true)
    task === current_task() && Base.throw(ConcurrencyViolationError("deadlock detected: cannot wait on current task"))
    while !istaskdone(task)
        wait_in(waiters_of(task), task)
    end
    throw && istaskfailed(task) && Base.throw(TaskFailedException(task))
    return nothing
end

"""
`fetch(x)` waits for a task's result, or for a channel's first item. Anything else is its own result.

Example:

    fetch(@async 6 * 7)  # => 42
"""
fetch(x) = x
fetch(task::Task) = (wait(task); task.result)

"`waitany(tasks; throw = true)` waits until one has finished, and gives those that have and those that haven't."
function waitany(tasks; throw::Bool = true)
    list = task_list(tasks)
    while !isempty(list) && !any(istaskdone, list)
        foreach(task -> enlist!(waiters_of(task), current_task()), list)
        current_task().awaited = list[1]
        suspend()
    end
    return split_finished(list, throw)
end

"`waitall(tasks; failfast = true, throw = true)` is like `waitany`, but waits for all, or until one has failed."
function waitall(tasks; failfast::Bool = true, throw::Bool = true)
    list = task_list(tasks)
    unfinished = failfast && any(istaskfailed, list) ? Task[] : filter(!istaskdone, list)
    finished = Channel{Task}(Inf)
    foreach(task -> after_task(() -> put!(finished, task), task), unfinished)
    for _ in unfinished
        istaskfailed(take!(finished)) && failfast && break
    end
    return split_finished(list, throw)
end

task_list(tasks) = Task[task isa Task ? task : error("Expected an iterator of `Task` object") for task in tasks]

function split_finished(tasks::Array{Task,1}, throws::Bool)
    throws && throw_failures(tasks)
    return filter(istaskdone, tasks), filter(!istaskdone, tasks)
end

function throw_failures(tasks::Array{Task,1})
    failures = Any[TaskFailedException(task) for task in tasks if istaskfailed(task)]
    return isempty(failures) ? nothing : throw(CompositeException(failures))
end

"`errormonitor(task)` has a report printed to standard error if the task fails."
function errormonitor(task::Task)
    after_task(task) do
        istaskfailed(task) && println(stderr, "UNHANDLED TASK ERROR: ", failure_text(task.result, task.backtrace))
    end
    return task
end

"""
    task_local_storage([key[, value]])
    task_local_storage(f, key, value)

The running task's own dictionary, or an entry of it. With `f`, the entry holds while `f()` runs.
"""
function task_local_storage()
    task = current_task()
    task.storage === nothing && (task.storage = IdDict{Any,Any}())
    return task.storage::IdDict{Any,Any}
end

task_local_storage(key) = task_local_storage()[key]
task_local_storage(key, value) = task_local_storage()[key] = value

function task_local_storage(f::Function, key, value)
    storage = task_local_storage()
    earlier = haskey(storage, key) ? Some(storage[key]) : nothing
    storage[key] = value
    try
        return f()
    finally
        earlier === nothing ? delete!(storage, key) : storage[key] = something(earlier)
    end
end

function current_exceptions(task::Task)
    task === current_task() && return current_exceptions()
    return istaskfailed(task) ? Any[(exception = task.result, backtrace = task.backtrace)] : Any[]
end

"A rule about tasks or locks was broken, or a wait can never end."
struct ConcurrencyViolationError <: Exception
    msg::AbstractString
end

"The `task` that was waited for has failed. Its exception is `task.result`."
struct TaskFailedException <: Exception
    task::Task
end

function showerror(io::IO, e::TaskFailedException)
    text = failure_text(e.task.result, e.task.backtrace)
    print(io, "TaskFailedException\n\n    nested task error: ", replace(text, '\n' => "\n    "))
end

"`CapturedException(ex, backtrace)` carries an exception, and the frames that it has left, to another task."
struct CapturedException <: Exception
    ex::Any
    processed_bt::Any
end

showerror(io::IO, e::CapturedException) = print(io, failure_text(e.ex, e.processed_bt))

failure_text(exception, frames) = join((sprint(showerror, exception), ("  in $frame" for frame in frames)...), '\n')
