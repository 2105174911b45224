# Conditions and events, on which tasks wait until another notifies them.

export Condition, notify

# The lock of a plain `Condition`, which needs none.
struct AlwaysLockedST <: AbstractLock end

lock(::AlwaysLockedST) = nothing
unlock(::AlwaysLockedST) = nothing
trylock(::AlwaysLockedST) = true
islocked(::AlwaysLockedST) = true

"A condition whose `lock` must be held to wait on it or notify it. Waiting gives the lock up meanwhile."
struct GenericCondition{L<:AbstractLock}
    waitq::WaitList
    lock::L

    GenericCondition{L}(guard::L = L()) where {L<:AbstractLock} = new{L}(WaitList(), guard)
end

GenericCondition(guard::AbstractLock) = GenericCondition{typeof(guard)}(guard)

"`Condition()` wakes the tasks that wait on it when it is notified. It doesn't remember that it has been."
const Condition = GenericCondition{AlwaysLockedST}

describe_awaited(::GenericCondition) = "a Condition"
isempty(condition::GenericCondition) = first_waiter(condition.waitq) === nothing
lock(condition::GenericCondition) = lock(condition.lock)
lock(f, condition::GenericCondition) = lock(f, condition.lock)
unlock(condition::GenericCondition) = unlock(condition.lock)
trylock(condition::GenericCondition) = trylock(condition.lock)
islocked(condition::GenericCondition) = islocked(condition.lock)

times_held(::AbstractLock) = 1
times_held(guard::ReentrantLock) = guard.reentrancy_cnt

function wait(condition::GenericCondition; first::Bool = false)
    guard = condition.lock
    assert_havelock(guard)
    task = current_task()
    enlist!(condition.waitq, task)
    first && pushfirst!(condition.waitq, Waiter(task, task.ticket))
    task.awaited = condition
    times = times_held(guard)
    foreach(_ -> unlock(guard), 1:times)
    try
        return wait()
    finally
        foreach(_ -> lock(guard), 1:times)
    end
end

"""
    notify(condition, value = nothing; all = true, error = false)
    notify(event)

Wakes the tasks that wait, or only the first. For a condition it counts them, and their `wait` gives or throws `value`.
"""
function notify(condition::GenericCondition, value = nothing; all::Bool = true, error::Bool = false)
    assert_havelock(condition.lock)
    count = 0
    while (all || count == 0) && (task = first_waiter(condition.waitq)) !== nothing
        deliver!(task, value, error)
        count += 1
    end
    return count
end

"`Base.Event(autoreset = false)` stays set once it is notified, until `reset`. With `autoreset`, it lets one task pass."
mutable struct Event
    const waiters::WaitList
    const autoreset::Bool
    set::Bool

    Event(autoreset::Bool = false) = new(WaitList(), autoreset, false)
end

describe_awaited(::Event) = "an Event"

function wait(event::Event)
    if event.set
        event.set = !event.autoreset
        return nothing
    end
    task = current_task()
    enlist!(event.waiters, task)
    task.awaited = event
    return suspend()
end

function notify(event::Event)
    event.autoreset && first_waiter(event.waiters) !== nothing && return wake_one!(event.waiters)
    event.set = true
    return wake_all!(event.waiters)
end

reset(event::Event) = (event.set = false; nothing)
