# What generated programs share. A program notes the values that it computes, and prints one digest of them.
module Harness

export note, report, Cell, Twin, Slot, Shape, Dot, Line, Group, measure, Oops, opaque, total, scaled, countdown, Steps
export wrapped, branching, ping, Idle, Watching, Swapping, samples, compare_scopes, meet_rare_items

const DIGEST = Ref(UInt64(0))
mix(bits::UInt64) = (DIGEST[] = (DIGEST[] ⊻ bits ⊻ (DIGEST[] >> 29)) * 0x9e3779b97f4a7c15 + 0x1; nothing)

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
note(x::Signed) = mix(x % UInt64 + (x >> 64) % UInt64 + sizeof(x) % UInt64)
note(x::Unsigned) = mix(x % UInt64 + (x >> 64) % UInt64 - sizeof(x) % UInt64)
note(x::Bool) = mix(x ? 0x00000000000a11ce : 0x0000000000000b0b)
note(x::Float64) = mix(isnan(x) ? UInt64(64) : ~reinterpret(UInt64, x))
note(x::Float32) = mix(isnan(x) ? UInt64(32) : ~UInt64(reinterpret(UInt32, x)))
note(::Nothing) = mix(UInt64(77))
note(text::String) = foreach(note, codeunits(text))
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

struct Idle <: Overlay end

struct Watching <: Overlay end
prehook(::Watching, ::typeof(*), x::Number, y::Number) = note(y)
posthook(::Watching, result, ::typeof(opaque), x) = note(1)

struct Swapping <: Overlay end
overdub(::Swapping, ::typeof(-), x::T, y::T) where {T<:AbstractFloat} = y - x
overdub(o::Swapping, ::typeof(total), xs...) = recurse(o, total, first(xs))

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
