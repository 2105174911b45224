# Overlays that record the calls that a program makes.

export CountCalls, Trace

"`CountCalls()` is an overlay that counts calls. `o[f]` is the number of calls to `f` so far."
struct CountCalls <: Overlay
    counts::IdDict{Any,Int}
end

CountCalls() = CountCalls(IdDict{Any,Int}())

prehook(o::CountCalls, f, args...) = (o.counts[f] = o[f] + 1; nothing)

Base.getindex(o::CountCalls, f) = get(o.counts, f, 0)

function Base.show(io::IO, o::CountCalls)
    print(io, "CountCalls:")
    for (f, count) in sort!(collect(o.counts); by = last, rev = true)
        print(io, '\n', lpad(count, 10), "  ", f)
    end
end

"One call in a `Trace`. If it has not `returned`, its `result` is `nothing`."
mutable struct TracedCall
    const f::Any
    const args::Tuple
    const keywords::NamedTuple
    const children::Vector{TracedCall}
    result::Any
    returned::Bool
end

"`Trace()` is an overlay that records a tree of calls in `o.calls`. Each has `f`, `args`, `result` and `children`."
struct Trace <: Overlay
    calls::Vector{TracedCall}
end

Trace() = Trace(TracedCall[])

function overdub(o::Trace, f, args...; kw...)
    call = TracedCall(f, args, values(kw), TracedCall[], nothing, false)
    push!(o.calls, call)
    result = recurse(Trace(call.children), f, args...; kw...)
    call.result, call.returned = result, true
    return result
end

function Base.show(io::IO, call::TracedCall)
    print(io, call.f, '(', join(map(repr, call.args), ", "))
    isempty(call.keywords) || print(io, "; ", join(("$name = $(repr(x))" for (name, x) in pairs(call.keywords)), ", "))
    print(io, ')', call.returned ? " = " * repr(call.result) : " threw")
end

function Base.show(io::IO, o::Trace)
    print(io, "Trace")
    show_calls(io, o.calls, "")
end

function show_calls(io::IO, calls::Vector{TracedCall}, margin::String)
    for (i, call) in enumerate(calls)
        print(io, '\n', margin, i == length(calls) ? "└─ " : "├─ ", call)
        show_calls(io, call.children, margin * (i == length(calls) ? "   " : "│  "))
    end
end
