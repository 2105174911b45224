# Wakes tasks at set times. The alarms are kept in binary heaps, with the earliest first.

struct Alarm
    due::Float64
    # Alarms for one time ring in the order in which they were set.
    order::Int
    waiter::Waiter
end

@primitive seconds_on_clock() = clock_nanoseconds() / 1e9

is_earlier(a::Alarm, b::Alarm) = a.due < b.due || a.due == b.due && a.order < b.order
is_valid_entry(alarm::Alarm) = is_valid_entry(alarm.waiter)

"Has a task woken at a time on the clock, unless something else has woken it before."
@primitive function set_alarm!(task::Task, due::Float64)
    scheduler = SCHEDULER
    scheduler.alarms_set += 1
    task.is_queued = true
    alarms = task.call.is_in_flight ? task.call.alarms : scheduler.alarms
    # The alarms of waits that have ended early would pile up until they are due.
    if scheduler.alarms_set % 64 == 0 && !isempty(alarms) && !is_valid_entry(alarms[end])
        rebuild!(alarms)
    end
    return add_alarm!(alarms, Alarm(due, scheduler.alarms_set, Waiter(task, task.ticket)))
end

function add_alarm!(alarms::Array{Alarm,1}, alarm::Alarm)
    push!(alarms, alarm)
    at = length(alarms)
    while at > 1 && is_earlier(alarm, alarms[at>>1])
        alarms[at] = alarms[at>>1]
        at >>= 1
    end
    alarms[at] = alarm
    return nothing
end

# The last alarm stays in its place until it has another, so a stop on the way loses none.
function remove_earliest!(alarms::Array{Alarm,1})
    moved = alarms[end]
    count = length(alarms) - 1
    at = 1
    while (child = 2at) <= count
        child += child < count && is_earlier(alarms[child+1], alarms[child])
        is_earlier(alarms[child], moved) || break
        alarms[at] = alarms[child]
        at = child
    end
    alarms[at] = moved
    pop!(alarms)
    return nothing
end

# Drops the void alarms, and restores the order.
function rebuild!(alarms::Array{Alarm,1})
    kept = Alarm[]
    for alarm in alarms
        is_valid_entry(alarm) && add_alarm!(kept, alarm)
    end
    copyto!(alarms, kept)
    resize!(alarms, length(kept))
    return nothing
end

function earliest_time(alarms::Array{Alarm,1})
    while !isempty(alarms)
        is_valid_entry(alarms[1]) && return alarms[1].due
        remove_earliest!(alarms)
    end
    return Inf
end

earliest_time(scheduler::Scheduler) = min(earliest_time(scheduler.alarms), earliest_time(scheduler.served.alarms))

@noinline function ring!(alarms::Array{Alarm,1})
    now = seconds_on_clock()
    while earliest_time(alarms) <= now
        wake!(alarms[1].waiter.task)
    end
end

# Blocks the thread until an alarm is due. It gives `false` if none is set.
@noinline function wait_for_alarm(scheduler::Scheduler)
    due = earliest_time(scheduler)
    isempty(scheduler.alarms) && isempty(scheduler.served.alarms) && return false
    block_until(due)
    return true
end

@primitive function block_until(due::Float64)
    flush(stdout)
    while (left = due - seconds_on_clock()) > 0
        clock_pause(ceil(UInt64, min(left, 1.0) * 1e9))
    end
end
