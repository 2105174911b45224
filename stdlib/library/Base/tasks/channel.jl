# Channels: queues through which tasks hand each other values.

export AbstractChannel, Channel, put!, isready, isfull, bind

"The supertype of channels whose items are of type `T`."
abstract type AbstractChannel{T} end

"""
    Channel{T = Any}(size = 0)
    Channel{T = Any}(f, size = 0; taskref = nothing, spawn = false)

A queue of at most `size` items, which may be `Inf`. With a size of 0, each `put!` waits for its `take!`.
With `f`, a task runs `f(channel)`, and the channel is closed when that has finished.

Example:

    collect(Channel{Int}(c -> foreach(i -> put!(c, i), 1:3)))  # => [1, 2, 3]
"""
mutable struct Channel{T} <: AbstractChannel{T}
    const data::Array{T,1}
    const sz_max::Int
    state::Symbol
    # What is thrown once it has been closed.
    excp::Any
    const takers::WaitList
    const putters::WaitList
    # Those who wait for an item and leave it there.
    const watchers::WaitList
    guard::Union{ReentrantLock,Nothing}

    function Channel{T}(size::Integer = 0) where {T}
        size >= 0 || throw(ArgumentError("Channel size must be either 0, a positive integer or Inf"))
        takers = WaitList()
        return new{T}(T[], size, :open, nothing, takers, WaitList(), size == 0 ? WaitList() : takers, nothing)
    end
end

Channel{T}(size::Float64) where {T} = Channel{T}(size == Inf ? typemax(Int) : Int(size))
Channel(size::Real = 0) = Channel{Any}(size)
Channel(f::Function, size::Real = 0; options...) = Channel{Any}(f, size; options...)

function Channel{T}(f::Function, size::Real = 0; taskref = nothing, spawn::Bool = false, threadpool = nothing) where {T}
    channel = Channel{T}(size)
    task = Task(() -> f(channel))
    bind(channel, task)
    taskref === nothing || (taskref[] = task)
    spawn || !fiber_may_switch() ? schedule(task) : yield(task)
    return channel
end

eltype(::Type{<:AbstractChannel{T}}) where {T} = T
IteratorSize(::Type{<:Channel}) = SizeUnknown()
isopen(channel::Channel) = channel.state === :open
isempty(channel::Channel) = !isready(channel)
push!(channel::AbstractChannel, item) = (put!(channel, item); channel)
popfirst!(channel::AbstractChannel) = take!(channel)

"`isready(channel)` says whether `take!` would get an item without waiting for a `put!`."
isready(channel::Channel) = !isempty(channel.data) || first_waiter(channel.putters) !== nothing

"`isfull(channel)` says whether the buffer has no room. A channel of size 0 never has any."
isfull(channel::Channel) = length(channel.data) >= channel.sz_max

# How many items it has, with those of the tasks that wait to put one.
n_avail(channel::Channel) = length(channel.data) + count(is_valid_entry, channel.putters)

closed_exception() = InvalidStateException("Channel is closed.", :closed)

@inline check_open(channel::Channel) = isopen(channel) ? nothing : throw(channel.excp)

function close(channel::Channel, exception::Exception = closed_exception())
    channel.excp = exception
    channel.state = :closed
    wake_all!(channel.takers)
    wake_all!(channel.watchers)
    wake_all!(channel.putters)
    return nothing
end

"`bind(channel, task)` closes a channel when a task has finished. If that has failed, those who take from it hear why."
function bind(channel::Channel, task::Task)
    after_task(task) do
        isopen(channel) && close(channel, istaskfailed(task) ? TaskFailedException(task) : closed_exception())
    end
    return channel
end

"""
`put!(channel, item)` adds an item, and waits until there is room for it.

Example:

    box = Channel{Int}(1); put!(box, 7)
    take!(box)  # => 7
"""
function put!(channel::Channel{T}, item) where {T}
    check_open(channel)
    converted = convert(T, item)::T
    channel.sz_max == 0 ? hand_over!(channel, converted) : add_to_buffer!(channel, converted)
    return converted
end

function add_to_buffer!(channel::Channel, item)
    while isfull(channel)
        wait_in(channel.putters, channel)
        check_open(channel)
    end
    push!(channel.data, item)
    return wake_all!(channel.takers)
end

function hand_over!(channel::Channel, item)
    while (taker = first_waiter(channel.takers)) === nothing
        wake_all!(channel.watchers)
        wait_in(channel.putters, channel)
        check_open(channel)
    end
    taker.has_item = true
    deliver!(taker, item, false)
    return offer_turn()
end

function take!(channel::Channel)
    step = next_item!(channel)
    return step === nothing ? throw(channel.excp) : step[1]
end

function iterate(channel::Channel, ::Nothing = nothing)
    step = next_item!(channel)
    return step === nothing && !is_plain_closing(channel.excp) ? throw(channel.excp) : step
end

is_plain_closing(exception) = exception isa InvalidStateException && exception.state === :closed

# The next item as `iterate` gives it, or `nothing` once the channel is closed and empty.
@inline function next_item!(channel::Channel{T}) where {T}
    if channel.sz_max > 0
        wait_for_item(channel) || return nothing
        item = popfirst!(channel.data)
        wake_one!(channel.putters)
        return (item, nothing)
    end
    task = current_task()
    task.has_item = false
    while !task.has_item
        isopen(channel) || return nothing
        wake_one!(channel.putters)
        enlist!(channel.takers, task)
        task.awaited = channel
        suspend()
    end
    return (take_result!(task)::T, nothing)
end

# Gives `false` if the buffer is empty for good.
function wait_for_item(channel::Channel)
    while isempty(channel.data)
        isopen(channel) || return false
        wait_in(channel.takers, channel)
    end
    return true
end

function fetch(channel::Channel)
    channel.sz_max == 0 && error("`fetch` is not supported on an unbuffered Channel.")
    return wait_for_item(channel) ? channel.data[1] : throw(channel.excp)
end

function wait(channel::Channel)
    while !isready(channel)
        check_open(channel)
        wait_in(channel.watchers, channel)
    end
end

function empty!(channel::Channel)
    empty!(channel.data)
    wake_all!(channel.putters)
    return channel
end

function guard_of(channel::Channel)
    channel.guard === nothing && (channel.guard = ReentrantLock())
    return channel.guard::ReentrantLock
end

lock(channel::Channel) = lock(guard_of(channel))
lock(f, channel::Channel) = lock(f, guard_of(channel))
trylock(channel::Channel) = trylock(guard_of(channel))
unlock(channel::Channel) = unlock(guard_of(channel))

show(io::IO, channel::Channel) = print(io, typeof(channel), '(', channel.sz_max, ')')

function show(io::IO, ::MIME"text/plain", channel::Channel)
    show(io, channel)
    get(io, :compact, false) && return
    count = n_avail(channel)
    items = count == 0 ? "empty" : count == 1 ? "1 item available" : "$count items available"
    print(io, " (", isopen(channel) ? items : "closed", ')')
end
