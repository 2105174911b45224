# Loop unrolling, on the public IR functions alone.

export UnrollLoop

"`UnrollLoop(; n = 4)` is an overlay that gives each innermost loop over a range `n` copies of its body."
struct UnrollLoop <: Overlay
    n::Int
    function UnrollLoop(; n::Integer = 4)
        1 <= n <= 256 || throw(ArgumentError("a loop can be unrolled 1 to 256 times, not $n"))
        return new(n)
    end
end

function optimize(o::UnrollLoop, ir)
    for loop in loops(ir)
        loop.innermost || continue
        if loop.range === nothing
            remark(ir, "the loop is no `for` over a range"; loop.line, applied = false)
        else
            unroll!(ir, loop, o.n)
            remark(ir, "unrolled the loop $(o.n) times"; loop.line)
        end
    end
    return ir
end

# Each copy keeps its own test for the end, so any trip count and any early exit work as before.
function unroll!(ir::IR, loop::Loop, n::Int)
    bodies = [loop.blocks]
    for _ in 2:n
        push!(bodies, copyblocks!(ir, loop.blocks))
    end
    for (i, body) in enumerate(bodies), b in body
        retarget!(b, body[1] => bodies[mod1(i + 1, n)][1])
    end
end
