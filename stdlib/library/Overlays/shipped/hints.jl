# Asking for threads, SIMD lanes and looser float arithmetic. A hint is a request that the compiler may decline.
# It has no pass that grants these, so the code runs as written, and a remark says so.

export hint!, ParallelLoop, Vectorize, FastMath

"""
`hint!(ir, loop, :parallel)`, `hint!(ir, loop, :simd)` and `hint!(ir, v, :fastmath)` ask for an optimization.
The compiler supports none of them, and declines each with a remark.
"""
function hint!(ir::IR, loop::Loop, mark::Symbol)
    mark in (:parallel, :simd) || throw(ArgumentError("a loop takes the hint `:parallel` or `:simd`, not `:$mark`"))
    return decline(ir, loop.line, mark === :parallel ? "running a loop on threads" : "running a loop on SIMD lanes")
end

function hint!(ir::IR, v::Variable, mark::Symbol)
    mark === :fastmath || throw(ArgumentError("a statement takes the hint `:fastmath`, not `:$mark`"))
    return decline(ir, ir[v].line, "reordering float arithmetic")
end

function decline(ir::IR, line::Int, wish::String)
    in_program(parentmodule(ir)) && remark(ir, "$wish is not supported, so the code runs as written"; line, applied = false)
    return ir
end

"`ParallelLoop()` is an overlay that asks for outermost loops over ranges to run on threads. The compiler declines: see `hint!`."
struct ParallelLoop <: Overlay end

optimize(::ParallelLoop, ir) = hint_loops!(loop -> loop.depth == 1, ir, :parallel)

"`Vectorize()` is an overlay that asks for innermost loops over ranges to run on SIMD lanes. The compiler declines: see `hint!`."
struct Vectorize <: Overlay end

optimize(::Vectorize, ir) = hint_loops!(loop -> loop.innermost, ir, :simd)

function hint_loops!(wanted, ir::IR, mark::Symbol)
    in_program(parentmodule(ir)) || return ir
    foreach(loop -> wanted(loop) && loop.range !== nothing && hint!(ir, loop, mark), loops(ir))
    return ir
end

"`FastMath()` is an overlay that allows float arithmetic to be reordered and fused. The compiler declines: see `hint!`."
struct FastMath <: Overlay end

function optimize(::FastMath, ir)
    in_program(parentmodule(ir)) || return ir
    for f in (+, -, *, /), v in callsites(ir, f)
        exprtype(ir, v) <: AbstractFloat && hint!(ir, v, :fastmath)
    end
    return ir
end
