# Code that is written for threads. It runs as in Julia with one thread: each piece of work is a task.

export nthreads, threadid, threadpool, nthreadpools, @threads, @spawn, SpinLock, Event

import Base: Event, lock, unlock, trylock, islocked

"`Threads.nthreads()` is 1."
nthreads(pool::Symbol = :default) = threadpoolsize(pool)

"`Threads.threadpoolsize(pool = :default)` is 1 for the default pool, and 0 for `:interactive`."
threadpoolsize(pool::Symbol = :default) = pool === :default ? 1 : pool === :interactive ? 0 : error("invalid threadpool specified")

"`Threads.threadid()` is 1."
threadid() = 1
threadid(::Task) = 1

"`Threads.maxthreadid()` is 1."
maxthreadid() = 1

"`Threads.threadpool()` is `:default`."
threadpool(::Union{Task,Integer} = 1) = :default

"`Threads.nthreadpools()` is 2, as in Julia, though the interactive pool has no thread."
nthreadpools() = 2

"`Threads.@spawn [pool] code` is like `@async`."
macro spawn(code)
    return spawning_code(code, false)
end

macro spawn(pool, code)
    return :(check_pool($(esc(pool))); $(spawning_code(code, false)))
end

function check_pool(pool)
    pool in (:default, :interactive, :samepool) || throw(ArgumentError("unsupported threadpool in @spawn: $pool"))
    return nothing
end

"""
`Threads.@threads [schedule] for ... end` runs a loop in one task, and waits for it.
To use the processor's other cores, run a loop under `@with ParallelLoop()`.
"""
macro threads(loop)
    return threads_code(loop)
end

macro threads(schedule, loop)
    is_known = schedule isa QuoteNode && schedule.value in (:static, :dynamic, :greedy)
    return is_known ? threads_code(loop) : throw(ArgumentError("unsupported schedule argument in @threads"))
end

function threads_code(loop)
    isexpr(loop, :for) || throw(ArgumentError("@threads requires a `for` loop expression"))
    header, body = loop.args
    isexpr(header, :(=)) || throw(ArgumentError("nested outer loops are not currently supported by @threads"))
    return :(run_in_task($(esc(header.args[2]))) do items
        $(Expr(:for, :($(esc(header.args[1])) = items), esc(body)))
    end)
end

run_in_task(f, items) = wait_for_each([schedule(Task(() -> f(items)))])

"`Threads.foreach(f, channel; ntasks = 1)` has so many tasks call `f` with the items of a channel."
function foreach(f, channel::Channel; schedule = nothing, ntasks::Integer = 1)
    return wait_for_each(Task[@async(Base.foreach(f, channel)) for _ in 1:ntasks])
end

"`Threads.Condition([l])` is a condition that must be locked to wait on it or notify it."
const Condition = GenericCondition{ReentrantLock}

"`SpinLock()` is a lock that no task may take twice. A task that finds it taken lets the others run."
mutable struct SpinLock <: AbstractLock
    is_taken::Bool
    const waiters::WaitList

    SpinLock() = new(false, WaitList())
end

islocked(guard::SpinLock) = guard.is_taken
trylock(guard::SpinLock) = !guard.is_taken && (guard.is_taken = true)

function lock(guard::SpinLock)
    while !trylock(guard)
        wait_in(guard.waiters, guard)
    end
end

function unlock(guard::SpinLock)
    guard.is_taken || error("unlock count must match lock count")
    guard.is_taken = false
    return wake_one!(guard.waiters)
end

Base.show(io::IO, guard::SpinLock) = print(io, SpinLock, '(', Int(guard.is_taken), ')')
