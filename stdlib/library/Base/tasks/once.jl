# Values that are made when they are first asked for.

export OncePerProcess, OncePerThread, OncePerTask

abstract type OncePerEngine{T} <: Function end

"`OncePerProcess{T}(f)` is a function that gives `f()`, which it calls only once, even if several tasks ask."
mutable struct OncePerProcess{T,F} <: OncePerEngine{T}
    const initializer::F
    const guard::ReentrantLock
    value::Union{Some{T},Nothing}
    has_failed::Bool
end

"`OncePerThread{T}(f)` is like `OncePerProcess`, since there is one thread."
mutable struct OncePerThread{T,F} <: OncePerEngine{T}
    const initializer::F
    const guard::ReentrantLock
    value::Union{Some{T},Nothing}
    has_failed::Bool
end

"`OncePerTask{T}(f)` is a function that gives `f()`, which it calls once in each task."
mutable struct OncePerTask{T,F} <: Function
    const initializer::F
end

OncePerProcess{T}(f) where {T} = OncePerProcess{T,typeof(f)}(f, ReentrantLock(), nothing, false)
OncePerThread{T}(f) where {T} = OncePerThread{T,typeof(f)}(f, ReentrantLock(), nothing, false)
OncePerTask{T}(f) where {T} = OncePerTask{T,typeof(f)}(f)
OncePerProcess(f) = OncePerProcess{return_type(f, Tuple{})}(f)
OncePerThread(f) = OncePerThread{return_type(f, Tuple{})}(f)
OncePerTask(f) = OncePerTask{return_type(f, Tuple{})}(f)

function (once::OncePerEngine{T})() where {T}
    once.value === nothing && lock(() -> initialize!(once), once.guard)
    return something(once.value)
end

function initialize!(once::OncePerEngine{T}) where {T}
    once.value === nothing || return
    once.has_failed && error(nameof(typeof(once)), " initializer failed previously")
    try
        once.value = Some{T}(once.initializer())
    catch
        once.has_failed = true
        rethrow()
    end
end

(once::OncePerTask{T})() where {T} = get!(once.initializer, task_local_storage(), once)::T
