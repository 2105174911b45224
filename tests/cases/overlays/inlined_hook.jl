# `optimize_inlined` sees through calls. The other questions about IR, and the hooks on conditions and quiet calls.
using LinearAlgebra

struct SwapProducts <: Overlay end
function optimize_inlined(::SwapProducts, ir)
    nameof(ir) === :area || return ir
    for (v, st) in ir
        Meta.isexpr(st.expr, :primitive) && st.expr.args[1] === Core.mul_float && (ir[v] = xcall(+, st.expr.args[2:end]...))
    end
    return ir
end
times(a, b) = a * b
@noinline area(w, rest...; scale = 1.0) = times(w, rest[1]) / scale
println(@with SwapProducts() area(rand([2.0]), 5.0; scale = 2.0))

function sample(a, b)
    c = copy(a)
    c[1] = 2
    return length(b) > 0 ? sum(c) : 0.0
end
ir = code_typed(sample, (Vector{Float64}, Vector{Float64}))[1]
_, a, b = arguments(ir)
c, store = callsites(ir, copy)[1], callsites(ir, setindex!)[1]
println(mutates(ir, c), " ", mutates(ir, store), " ", may_alias(ir, a, b), " ", may_alias(ir, a, c))
rest = splitblock!(ir, store)
println(dominates(block(ir, 1), rest), " ", dominates(rest, block(ir, 1)), " ", dominators(ir)[2] == rest, " ", evalir(ir, sample, [1.0, 1.0], [1.0]))
println(basename(sourcefile(ir)), " ", signature(ir))
println(evalir(code_typed(sample, (Vector{Float64}, Vector{Float64}); inline = true)[1], sample, [1.0, 5.0], [1.0]))

struct Contrary <: Overlay end
branchhook(::Contrary, condition) = !condition
sign_of(x) = x > 0 ? "positive" : "negative"
println(@with Contrary() sign_of(sum([1, 2])))

struct Maxima <: Overlay end
counted(::Maxima, f, args...) = (println("max", args); f(args...))
intercept_call(::Maxima, call, kind) = call <: Tuple{typeof(max),Float64,Float64} ? counted : nothing
@with Maxima() maximum([1.0, 3.0, 2.0])
