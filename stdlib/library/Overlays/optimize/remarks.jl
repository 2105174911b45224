# Notes on what an optimization did, and finding those of the code that a call runs.

export remark, explain, @explain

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
function remark(ir::IR, text::AbstractString; line::Integer = first_line(ir), applied::Bool = true)
    return ir_remark!(ir, (nameof(ir), ir_file(ir), Int(line), applied, String(text)))
end

function first_line(ir::IR)
    lines = Int[st.line for (_, st) in ir if st.line > 0]
    return isempty(lines) ? 0 : minimum(lines)
end

# While one is active, the compiler starts each method that has remarks with a call of `note_remarks`.
mutable struct Explanation <: Overlay
    const remarks::Set{Remark}
end

@primitive function note_remarks(explanation::Explanation, overlay::Overlay, notes::Vector{Any}, tier::Symbol)
    for (method, file, line, applied, text) in notes
        push!(explanation.remarks, Remark(overlay, method, file, line, applied, text, tier))
    end
end

own_overlay(o::Overlay) = o

"`explain(f, args...)` makes the call, and returns the remarks of the code that it ran."
function explain(f, args...; kw...)
    explanation = Explanation(Set{Remark}())
    @with explanation f(args...; kw...)
    return collect(explanation.remarks)
end

"`@explain code` runs the code, and prints the remarks of each method that ran, with its tier."
macro explain(code)
    return :(print_remarks(explain(() -> $(esc(code)))))
end

function print_remarks(remarks::Vector{Remark})
    isempty(remarks) && return println("No overlay has a remark on this code.")
    for place in unique((r.method, r.file, r.tier) for r in remarks)
        println(place[1], " (", place[3], ")")
        foreach(r -> println("  ", r), filter(r -> (r.method, r.file, r.tier) == place, remarks))
    end
end

function Base.show(io::IO, r::Remark)
    print(io, r.file, ':', r.line, ": ", nameof(typeof(r.overlay)), r.applied ? ": " : " declined: ", r.text)
end
