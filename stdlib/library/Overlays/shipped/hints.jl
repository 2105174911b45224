# Overlays that ask the compiler for threads, SIMD lanes and looser float arithmetic.

export ParallelLoop, Vectorize, FastMath

"`ParallelLoop()` is an overlay that runs the outermost loops whose iterations are independent on several threads."
struct ParallelLoop <: Overlay end

# Which loop is the outermost that can run in parallel is only known after inlining, so all of them ask.
function optimize(::ParallelLoop, ir)
    foreach(loop -> hint!(ir, loop, :parallel), loops(ir))
    return ir
end

"`Vectorize()` is an overlay that runs innermost loops over arrays on SIMD lanes. A float sum needs `FastMath()` too."
struct Vectorize <: Overlay end

function optimize(::Vectorize, ir)
    foreach(loop -> loop.innermost && hint!(ir, loop, :simd), loops(ir))
    return ir
end

"`FastMath()` is an overlay that lets float arithmetic be reordered and fused."
struct FastMath <: Overlay end

# The compiler ignores the hint on what turns out to be no float.
function optimize(::FastMath, ir)
    for f in (+, -, *), v in callsites(ir, f)
        hint!(ir, v, :fastmath)
    end
    return ir
end
