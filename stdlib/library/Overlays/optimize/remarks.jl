# Notes on what an optimization did, hints for the compiler's own passes, and finding the notes of the code that ran.

export remark, hint!, explain, @explain

"A note by the `overlay` about a line of a method. `applied` says whether the code was changed; `tier` is what ran it."
struct Remark
    overlay::Overlay
    method::Symbol
    file::String
    line::Int
    applied::Bool
    text::String
    tier::Symbol
end

"`remark(ir, text; line, applied = true)` records what an `optimize` hook has done, or why it hasn't."
function remark(ir::IR, text::AbstractString; line::Integer = 0, applied::Bool = true)
    return ir_remark!(ir, ir_new_remark(ir, Int(line), applied, String(text)))
end

"""
`hint!(ir, loop, :parallel)` and `hint!(ir, loop, :simd)` ask for a loop to run on threads or SIMD lanes. The compiler
decides after inlining, and leaves a remark. `hint!(ir, v, :fastmath)` lets it reorder the float operation `v`.
"""
function hint!(ir::IR, loop::Loop, mark::Symbol)
    mark in (:parallel, :simd) || throw(ArgumentError("a loop takes the hint `:parallel` or `:simd`, not `:$mark`"))
    latch = last(filter(b -> b in loop.blocks, predecessors(loop.header)))
    number = ir_new_remark(ir, loop.line, false, "the loop ran in the interpreter")
    pushfirst!(latch, Expr(:mark, mark === :parallel ? :want_threads : :want_lanes, number))
    return ir
end

function hint!(ir::IR, v::Variable, mark::Symbol)
    mark === :fastmath || throw(ArgumentError("a statement takes the hint `:fastmath`, not `:$mark`"))
    insertafter!(ir, v, Expr(:mark, :fast_math, v))
    return ir
end

# Code that is cached for a type of overlay knows no value of it. If such code has remarks, it starts with this hook.
@primitive note_overlay(o::Overlay) = attach!(typeof(o), note_overlay, o)

"`explain(f, args...)` makes the call, and returns the remarks of the code that it ran."
function explain(f, args...; kw...)
    take_remarks()
    f(args...; kw...)
    return @without remarks_from(take_remarks())
end

function remarks_from(raised::Vector{Any})
    remarks = Remark[]
    for (owner, method, mod, file, line, applied, text, tier) in raised
        # What couldn't be done to the library's code is nothing that the program could change.
        applied || in_program(mod) || continue
        overlay = owner isa Type ? attachment(owner, note_overlay) : owner
        overlay === nothing || push!(remarks, Remark(overlay, method, file, line, applied, text, tier))
    end
    return unique(remarks)
end

in_program(m::Module) = m === Main || parentmodule(m) !== m && in_program(parentmodule(m))

"`@explain code` runs the code, and prints the remarks of each method that ran, with its tier."
macro explain(code)
    return :(print_remarks(explain(() -> $(esc(code)))))
end

@primitive function print_remarks(remarks::Vector{Remark})
    isempty(remarks) && return println("No overlay has a remark on this code.")
    for place in unique((r.method, r.file, r.tier) for r in remarks)
        println(place[1], " (", place[3], ")")
        foreach(r -> println("  ", r), filter(r -> (r.method, r.file, r.tier) == place, remarks))
    end
end

function Base.show(io::IO, r::Remark)
    print(io, basename(r.file), ':', r.line, ": ", nameof(typeof(r.overlay)), r.applied ? ": " : " declined: ", r.text)
end
