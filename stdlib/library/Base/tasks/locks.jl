# Locks and semaphores.

export ReentrantLock, Lockable, lock, unlock, trylock, islocked, @lock

"The supertype of locks. One has methods of `lock`, `unlock`, `trylock` and `islocked`."
abstract type AbstractLock end

"`ReentrantLock()` is a lock that one task holds at a time. That task may take it again."
mutable struct ReentrantLock <: AbstractLock
    locked_by::Union{Task,Nothing}
    reentrancy_cnt::Int
    const waiters::WaitList

    ReentrantLock() = new(nothing, 0, WaitList())
end

show(io::IO, ::ReentrantLock) = print(io, "ReentrantLock()")
describe_awaited(::ReentrantLock) = "the lock of a task"
holder_of(guard::ReentrantLock) = guard.locked_by

"`islocked(l)` says whether some task holds a lock."
islocked(guard::ReentrantLock) = guard.locked_by !== nothing

"`trylock([f,] l)` takes a lock if that needs no waiting, and says whether it has. With `f`, it calls `f()` if so."
@primitive function trylock(guard::ReentrantLock)
    task = current_task()
    if guard.locked_by === nothing
        note_held!(task, guard)
        guard.locked_by = task
    end
    guard.locked_by === task || return false
    guard.reentrancy_cnt += 1
    return true
end

"`lock([f,] l)` waits for a lock and takes it. With `f`, it calls `f()`, and then gives the lock back."
@primitive function lock(guard::ReentrantLock)
    while !trylock(guard)
        wait_in(guard.waiters, guard)
    end
end

"`unlock(l)` gives a lock back."
@primitive function unlock(guard::ReentrantLock)
    task = current_task()
    guard.locked_by === task || error(islocked(guard) ? "unlock from wrong thread" : "unlock count must match lock count")
    guard.reentrancy_cnt -= 1
    guard.reentrancy_cnt == 0 || return nothing
    give_back!(guard, task)
    return forget_held!(task, guard)
end

# Frees what a task holds, however often it has taken that.
function give_back!(guard::ReentrantLock, task::Task)
    guard.locked_by === task || return nothing
    wake_one!(guard.waiters)
    guard.reentrancy_cnt = 0
    guard.locked_by = nothing
    return nothing
end

function note_held!(task::Task, held)
    task.held === nothing && (task.held = Any[])
    push!(task.held::Array{Any,1}, held)
    return nothing
end

function forget_held!(task::Task, held)
    list = task.held
    list === nothing && return nothing
    for at in length(list):-1:1
        list[at] === held && return (deleteat!(list, at); nothing)
    end
end

function lock(f, guard::AbstractLock)
    lock(guard)
    try
        return f()
    finally
        unlock(guard)
    end
end

function trylock(f, guard::AbstractLock)
    trylock(guard) || return false
    try
        return f()
    finally
        unlock(guard)
    end
end

# No task is suspended in the middle of writing, so a stream needs no lock.
lock(::IO) = nothing
unlock(::IO) = nothing

"`@lock l code` runs the code while it holds a lock."
macro lock(guard, code)
    return quote
        local held = $(esc(guard))
        lock(held)
        try
            $(esc(code))
        finally
            unlock(held)
        end
    end
end

"Throws unless the running task holds a lock."
assert_havelock(guard::AbstractLock) = is_held(guard) ? nothing : throw(ConcurrencyViolationError("lock must be held"))

is_held(guard::AbstractLock) = islocked(guard)
is_held(guard::ReentrantLock) = guard.locked_by === current_task()

"`Lockable(value[, l])` pairs a value with a lock. While that is held, `lockable[]` gives the value."
struct Lockable{T,L<:AbstractLock}
    value::T
    lock::L
end

Lockable(value) = Lockable(value, ReentrantLock())
getindex(lockable::Lockable) = (assert_havelock(lockable.lock); lockable.value)
lock(f, lockable::Lockable) = lock(() -> f(lockable.value), lockable.lock)
lock(lockable::Lockable) = lock(lockable.lock)
trylock(lockable::Lockable) = trylock(lockable.lock)
unlock(lockable::Lockable) = unlock(lockable.lock)

"`Base.Semaphore(size)` lets so many tasks be between `acquire` and `release` at once."
mutable struct Semaphore
    const sem_size::Int
    curr_cnt::Int
    const waiters::WaitList

    Semaphore(size::Integer) = size > 0 ? new(size, 0, WaitList()) : throw(ArgumentError("Semaphore size must be > 0"))
end

"`Base.acquire([f,] semaphore)` waits for a permit and takes it. With `f`, it calls `f()`, and then releases that."
function acquire(semaphore::Semaphore)
    while semaphore.curr_cnt >= semaphore.sem_size
        wait_in(semaphore.waiters, semaphore)
    end
    semaphore.curr_cnt += 1
    return nothing
end

function acquire(f, semaphore::Semaphore)
    acquire(semaphore)
    note_held!(current_task(), semaphore)
    try
        return f()
    finally
        forget_held!(current_task(), semaphore)
        release(semaphore)
    end
end

"`Base.release(semaphore)` gives a permit back."
function release(semaphore::Semaphore)
    semaphore.curr_cnt > 0 || error("release count must match acquire count")
    semaphore.curr_cnt -= 1
    return wake_one!(semaphore.waiters)
end

give_back!(semaphore::Semaphore, ::Task) = semaphore.curr_cnt > 0 ? release(semaphore) : nothing
