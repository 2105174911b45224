# Running a program on wrapped values. Dispatch and primitives are the compiler's business (see `wrapper_type`).
# A transform deals with the rest: conditions, globals, and the tuples that carry arguments.

using Overlays
import Overlays: transform, wrapper_type, intercept_primitive

"""
An overlay under which values travel in `Wrapper`s. A subtype defines `wrapper_type` and `intercept_primitive`,
and the hooks `gather` and `spread`.
"""
abstract type WrappingOverlay <: Overlay end

"Stands for a value of type `T` under the overlay whose key is `K`."
abstract type Wrapper{T,K} end

"`plain(K, x)` is `x` without the wrapper of the overlay whose key is `K`."
plain(::Type, x) = x

"`gather(o, items)` makes the program's tuple or named tuple out of one that has wrappers in it."
function gather end

"`spread(o, items)` undoes `gather`, for the arguments of a call. It takes a `Vector` too."
function spread end

"`read_global(o, m, name, x)` is what the program gets when a global holds `x`."
read_global(::WrappingOverlay, ::Module, ::Symbol, x) = x

"`wrote_global(o, m, name, x)` tells that the program has assigned `x` to a global."
wrote_global(::WrappingOverlay, ::Module, ::Symbol, x) = nothing

"`caught(o, exception)` is what the program gets when it catches an exception."
caught(::WrappingOverlay, exception) = exception

"`left_overlays(o, result)` is what the program gets for the result of a `@without`."
left_overlays(::WrappingOverlay, result) = result

# As it is a primitive, each overlay takes off its own wrapper, and a call on a plain value costs nothing.
@primitive unwrapped(x) = x

# These belong to the `try` around them, and take no values of the program's.
const HANDLING = (handling_depth, catch_exception, leave_catch, resume_exception)

function transform(::WrappingOverlay, ir)
    results = isblock(ir) ? Any[something(blockresult(b), Some(nothing)) for b in blocks(ir)] : ()
    for (v, st) in ir
        st.expr isa Expr && adapt!(ir, v, st.expr, any(result -> result === v, results))
    end
    for v in arguments(ir)
        exprtype(ir, v) <: Tuple && wrap_uses!(ir, v, hookcall(gather, v))
    end
    for b in blocks(ir)
        ways = branches(b)
        length(ways) > 1 || continue
        clearbranches!(b)
        for way in ways
            branch!(b, way.block, way.args...; unless = isconditional(way) ? quiet(unwrapped, way.condition) : nothing)
        end
    end
    return ir
end

quiet(f, args...) = Expr(:quiet, f, args...)

wrap_uses!(ir::IR, v::Variable, code::Expr) = replace!(ir, v => insertafter!(ir, v, code))

function adapt!(ir::IR, v::Variable, expr::Expr, is_result::Bool)
    head, args = expr.head, expr.args
    if head === :primitive
        args[1] === catch_exception && wrap_uses!(ir, v, hookcall(caught, v))
        # The code around a block takes its result apart, and may know nothing of wrappers.
        stays = any(f -> f === args[1], HANDLING) || is_result && args[1] === tuple
        stays || (expr.head = :quiet; ir[v] = expr)
    elseif head === :call || head === :quiet
        any(arg -> arg isa Expr, args) && (ir[v] = Expr(head, (spreading(ir, arg) for arg in args)...))
    elseif head === :otherhook
        # A hook of an overlay further in runs under this one.
        any(arg -> arg isa Expr, args) && (ir[v] = Expr(head, (spreading(ir, arg) for arg in args)...))
    elseif head === :keywords
        wrap_uses!(ir, v, hookcall(gather, v))
    elseif head === :global
        wrap_uses!(ir, v, hookcall(read_global, args[1], args[2], v))
    elseif head === :setglobal
        insertafter!(ir, v, hookcall(wrote_global, args...))
        ir[v] = Expr(head, args[1], args[2], quiet(unwrapped, args[3]))
    elseif head === :with
        ir[v] = Expr(head, quiet(unwrapped, args[1]), args[2:end]...)
    elseif head === :without
        ir[v] = Expr(head, args[1], (quiet(unwrapped, arg) for arg in args[2:end])...)
        wrap_uses!(ir, v, hookcall(left_overlays, v))
    end
end

function spreading(ir::IR, arg)
    isexpr(arg, :kwsplat) && return Expr(:kwsplat, hookcall(spread, arg.args[1]))
    isexpr(arg, :...) || return arg
    items = arg.args[1]
    # An overlay further in has spread them already, and would gather them again in another call.
    is_spread = items isa Variable && isexpr(ir[items].expr, :otherhook)
    return Expr(:..., hookcall(spread, is_spread ? items : quiet(splat_items, items)))
end

splat_items(items::Tuple) = items

function splat_items(items)
    gathered = array_new(Vector{Any}, 0)
    for item in items
        array_push!(gathered, item)
    end
    return gathered
end
