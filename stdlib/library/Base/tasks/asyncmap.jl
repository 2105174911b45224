# Mapping a function over collections with several tasks.

export asyncmap, asyncmap!

const USUAL_TASK_LIMIT = 100

"""
    asyncmap(f, collections...; ntasks = 0, batch_size = nothing)

Like `map`, with up to `ntasks` calls waiting at once, or 100 if that is 0. It may be a function that gives the number.
With a `batch_size`, `f` maps a vector of up to so many argument tuples to a vector of results.
An exception of `f` comes out as a `CapturedException`.
"""
function asyncmap(f, collections...; ntasks = 0, batch_size = nothing)
    (ntasks isa Function || ntasks isa Integer && ntasks >= 0) ||
        throw(ArgumentError("ntasks must be specified as a positive integer or a 0-arg function. ntasks=$ntasks"))
    (batch_size === nothing || batch_size isa Integer && batch_size > 0) ||
        throw(ArgumentError("batch_size must be specified as a positive integer. batch_size=$batch_size"))
    pool = WorkerPool(f, ntasks, batch_size, Channel{Job}(0), Task[], Any[])
    jobs = try
        map((args...) -> submit!(pool, Job(args, nothing)), collections...)
    finally
        close(pool.jobs)
    end
    foreach(wait, pool.workers)
    isempty(pool.failures) || throw(pool.failures[1])
    return map(job -> job.result, jobs)
end

asyncmap(f, text::AbstractString; options...) = String(Char[asyncmap(f, collect(text); options...)...])

"`asyncmap!(f, results, collections...)` is like `asyncmap`, and stores what it gives in `results`."
function asyncmap!(f, results, collections...; options...)
    for (at, result) in enumerate(asyncmap(f, collections...; options...))
        results[at] = result
    end
    return results
end

mutable struct Job
    const args::Tuple
    result::Any
end

struct WorkerPool{F}
    f::F
    ntasks::Union{Integer,Function}
    batch_size::Union{Integer,Nothing}
    jobs::Channel{Job}
    workers::Array{Task,1}
    failures::Array{Any,1}
end

function submit!(pool::WorkerPool, job::Job)
    limit = pool.ntasks isa Function ? pool.ntasks() : pool.ntasks
    if first_waiter(pool.jobs.takers) === nothing && length(pool.workers) < (limit == 0 ? USUAL_TASK_LIMIT : limit)
        push!(pool.workers, @async work_off(pool))
    end
    return put!(pool.jobs, job)
end

function work_off(pool::WorkerPool)
    f = pool.f
    try
        for job in pool.jobs
            pool.batch_size === nothing ? job.result = f(job.args...) : run_batch(pool, job)
        end
    catch exception
        isempty(pool.failures) || return
        push!(pool.failures, CapturedException(exception, catch_backtrace()))
        close(pool.jobs, pool.failures[1])
    end
end

function run_batch(pool::WorkerPool, first_job::Job)
    batch = [first_job]
    while length(batch) < pool.batch_size && (step = iterate(pool.jobs)) !== nothing
        push!(batch, step[1])
    end
    f = pool.f
    for (job, result) in zip(batch, f([job.args for job in batch]))
        job.result = result
    end
end
