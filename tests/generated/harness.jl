# What generated programs share. A program notes the values that it computes, and prints one digest of them.
module Harness

export note, report, Cell, Twin, Slot, Shape, Dot, Line, Group, measure, Oops, opaque, total, scaled, countdown, Steps
export wrapped, branching, ping, Idle, Inlined, Watching, Swapping, samples, compare_scopes, meet_rare_items
export @attempt, note_elements, content, bumped, Stateful, Tracker, record!, near_stack_limit, warm_up

const DIGEST = Ref(UInt64(0))
@primitive mix(bits::UInt64) = (DIGEST[] = (DIGEST[] ⊻ bits ⊻ (DIGEST[] >> 29)) * 0x9e3779b97f4a7c15 + 0x1; nothing)

function report(seed)
    println(seed, " ", DIGEST[])
    DIGEST[] = 0
end

mutable struct Cell{T}
    value::T
    count::Int8
end

struct Twin{T}
    left::T
    flag::Bool
    right::T
end

mutable struct Slot
    anything
    maybe::Union{Nothing,Int64,Float64}
end

abstract type Shape end
struct Dot <: Shape end
struct Line <: Shape
    length::Float64
end
struct Group <: Shape
    first::Shape
    extra::Int
end
measure(::Dot) = 0
measure(line::Line) = line.length
measure(group::Group) = measure(group.first) + group.extra

struct Oops <: Exception
    payload
end

struct Steps{T}
    start::T
end
Base.iterate(steps::Steps, (value, left)=(steps.start, 3)) = left == 0 ? nothing : (value, (value + value, left - 1))

@noinline opaque(x) = x
total(x) = x
total(x, rest...) = x + total(rest...)
scaled(x, y=x; by=one(x), plus=zero(x)) = x * by + plus - y
countdown(f, x, n) = n <= 0 ? x : countdown(f, f(x), n - 1)

# Recursion that the compiler must not follow without end: on ever larger types, on constants, and through two methods.
wrapped(x, n) = n <= 0 ? x : wrapped((x,), n - 1)[1]
branching(x, n) = n < 2 ? x : branching(x, n - 1) + branching(x, n - 2)
ping(x, n) = n <= 0 ? x : pong(Twin(x, true, x), n - 1)
pong(twin, n) = isodd(n) ? ping(twin, n - 1).left : ping(twin.right, n - 1)

# The type counts as well as the value. The bits of a NaN don't.
# A primitive runs outside all overlays, so it is not compiled again for each of them.
@primitive note(x::Int64) = mix(x % UInt64)
@primitive note(x::Signed) = mix(x % UInt64 + (x >> 64) % UInt64 + sizeof(x) % UInt64)
@primitive note(x::Unsigned) = mix(x % UInt64 + (x >> 64) % UInt64 - sizeof(x) % UInt64)
@primitive note(x::Bool) = mix(x ? 0x00000000000a11ce : 0x0000000000000b0b)
@primitive note(x::Float64) = mix(isnan(x) ? UInt64(64) : ~reinterpret(UInt64, x))
@primitive note(x::Float32) = mix(isnan(x) ? UInt64(32) : ~UInt64(reinterpret(UInt32, x)))
@primitive note(::Nothing) = mix(UInt64(77))
@primitive note(text::String) = foreach(note, codeunits(text))
note(items::Union{Tuple,AbstractArray}) = foreach(note, items)
note(cell::Cell) = (note(cell.value); note(cell.count))
note(twin::Twin) = (note(twin.left); note(twin.flag); note(twin.right))
note(slot::Slot) = (note(slot.anything); note(slot.maybe))
note(shape::Shape) = note(measure(shape))
note(error::Oops) = note(error.payload)
note(error::BoundsError) = note(error.i)
note(::DivideError) = note(101)
note(::InexactError) = note(102)
note(::DomainError) = note(103)
note(::OverflowError) = note(104)
note(::TypeError) = note(105)
note(::MethodError) = note(106)
note(::UndefVarError) = note(107)
note(::ArgumentError) = note(108)
note(::DimensionMismatch) = note(109)
note(::UndefRefError) = note(110)
@primitive note(T::Type) = note((isconcretetype(T), T <: Int, T <: Integer, T <: Number, Nothing <: T, T === Any))
# Where the stack overflows depends on the tier, so a program's `catch` passes this on to `near_stack_limit`.
note(error::StackOverflowError) = throw(error)

"Runs a statement, and notes what it throws."
macro attempt(statement)
    return :(try $(esc(statement)) catch error; note(error) end)
end

function note_elements(array)
    for index in 1:length(array)
        @attempt note(array[index])
    end
end

"A number that depends on an element of an array."
content(x::Number) = x
content(::Nothing) = 0
content(text::String) = ncodeunits(text)
content(items::Tuple) = items[1]
content(cell::Cell) = cell.value
content(twin::Twin) = content(twin.left)

"Another element of the same type."
bumped(x::Number) = x + one(x)
bumped(::Nothing) = 1
bumped(text::String) = text == "ab" ? "c" : "ab"
bumped(items::Tuple) = (items[1] + 1, items[2])
bumped(cell::Cell) = (cell.value += 1; cell)
bumped(twin::Twin) = Twin(twin.right, !twin.flag, bumped(twin.left))

struct Idle <: Overlay end

struct Inlined <: Overlay end
optimize_inlined(::Inlined, ir) = ir

struct Watching <: Overlay end
prehook(::Watching, ::typeof(*), x::Number, y::Number) = note(y)
posthook(::Watching, result, ::typeof(opaque), x) = note(1)

struct Swapping <: Overlay end
overdub(::Swapping, ::typeof(-), x::T, y::T) where {T<:AbstractFloat} = y - x
overdub(o::Swapping, ::typeof(total), xs...) = recurse(o, total, first(xs))

"An overlay with the fields of a `Tracker`. Programs define hooks for their own functions."
abstract type Stateful <: Overlay end

mutable struct Tracker{N} <: Stateful
    count::Int
    last::Real
    log::Vector{Any}
end
Tracker{N}() where {N} = Tracker{N}(0, 0, [])
prehook(o::Tracker{2}, ::typeof(*), x::Number, y::Number) = (o.count += 1)
posthook(o::Stateful, result::Real, ::typeof(opaque), x) = (o.last = result)

record!(o::Stateful, entry) = (push!(o.log, entry); length(o.log) > 4 && note(popfirst!(o.log)))
note(o::Stateful) = (note(o.count); note(o.last); note(o.log))

"Makes `f` hot for a `Vector{Any}` of integers."
function warm_up(f)
    items = Any[i for i in 1:20]
    for _ in 1:60
        f(items)
    end
end

mutable struct Descent{F}
    const job::F
    const digest::UInt64
    frames_to_skip::Int
    failures::Int
end

"""
Overflows the stack, and runs `job` in a `catch` that is `spare_frames` above the deepest. If it overflows too, what it
has noted is undone and it runs again higher up. If it `is_hidden`, the compiler doesn't meet it on the way down.
"""
function near_stack_limit(job, spare_frames, is_hidden)
    descent = Descent{is_hidden ? Any : typeof(job)}(job, DIGEST[], spare_frames, 0)
    # An overlay would see how often the job runs.
    @without descend(descent)
end

function descend(descent)
    try
        descend(descent)
    catch error
        error isa StackOverflowError || rethrow()
        (descent.frames_to_skip -= 1) < 0 || rethrow()
        # A job may need thousands of frames, and fail only at its end, so the steps grow.
        descent.frames_to_skip = 1 << descent.failures
        descent.failures += 1
        DIGEST[] = descent.digest
        @attempt descent.job()
    end
    return nothing
end

"`count` numbers of type `T` that depend on `salt` alone. About one in a thousand is zero."
samples(::Type{T}, count, salt) where {T} = T[sample(T, (i + salt) * 7919 % 1009 - 300) for i in 1:count]
sample(::Type{T}, n) where {T<:Integer} = (n * n * n) % T
sample(::Type{T}, n) where {T<:AbstractFloat} = T(n) / T(7)

"""
Runs `kernel` on fresh arrays, in the interpreter and then in each scope. It prints digests of what the first run gave and
left in the arrays, and a complaint about each scope that gives something else.
"""
function compare_scopes(seed, kernel, make_arguments, scopes...)
    digest, array_digest, _ = outcome(interpreted, kernel, make_arguments())
    println(seed, " ", digest, " ", array_digest)
    for (name, scope) in scopes
        scoped, scoped_arrays, has_thrown = outcome(scope, kernel, make_arguments())
        # After an exception on one thread, others may have run later turns.
        arrays_may_differ = has_thrown && occursin("ParallelLoop", name)
        scoped == digest || println(seed, " has another result under ", name)
        scoped_arrays == array_digest || arrays_may_differ || println(seed, " leaves other arrays under ", name)
    end
end

"Runs `kernel` on integers until it is hot, and then with floats among them and with arguments that are the same."
function meet_rare_items(kernel)
    n = 24
    for round in 1:160
        items = Union{Int,Float64}[(i * round) % 29 + 20 * (round < 100) for i in 1:n+1]
        round > 120 && (items[1+round%n:1+round%7:end] .= round / 8)
        a, p = samples(Float64, n + 2, round), Cell(1.0, Int8(0))
        b, q = round % 3 == 0 ? a : copy(a), round % 5 < 2 ? p : Cell(2.0, Int8(0))
        try
            note(kernel(items, a, b, p, q, Int[], n, round % 40, isodd(round)))
        catch error
            note(error)
        end
        round > 110 && note((items, a, b, p, q))
    end
end

interpreted(f, arguments...) = @with Interpret() f(arguments...)

function outcome(@nospecialize(scope), @nospecialize(kernel), (arrays, arguments))
    DIGEST[] = 0
    has_thrown = false
    try
        note(scope(kernel, arguments...))
    catch error
        has_thrown = true
        note(error)
    end
    digest = DIGEST[]
    DIGEST[] = 0
    note(arrays)
    return digest, DIGEST[], has_thrown
end

end
