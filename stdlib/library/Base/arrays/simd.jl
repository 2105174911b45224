# `@simd`, which lets a loop's float reductions be reordered, and gives Cartesian indices an inner loop that counts.

export @simd

"""
    @simd [ivdep] for item in items ... end

Lets the compiler add and multiply the loop's floats in another order, so that a sum can run on SIMD lanes. That may change
its rounding. Whether the iterations are independent is still proved or checked, with `ivdep` too.
"""
macro simd(first, others...)
    loop = isempty(others) ? first : others[end]
    isexpr(loop, :for) && isexpr(loop.args[1], :(=)) || return esc(loop)
    item, source = loop.args[1].args
    body = Expr(:block, Expr(:call, allow_reordering), loop.args[2])
    isexpr(source, :call) && source.args[1] === :(:) && return esc(Expr(:for, loop.args[1], body))
    run = gensym(:run)
    runs = Expr(:(=), run, Expr(:call, innermost_runs, source))
    return esc(Expr(:for, Expr(:block, runs, Expr(:(=), item, run)), body))
end

# A box of several dimensions whose first has steps of 1.
const UnitBox = CartesianIndices{N,<:Tuple{AbstractUnitRange{Int},Any,Vararg}} where {N}

# The indices `CartesianIndex(i, later...)` for `i` from `first` to `last`. There is at least one.
struct IndexColumn{N}
    first::Int
    last::Int
    later::Dims{N}
end

# The `count` indices of a box from `start` on, column by column.
struct IndexColumns{N,Box<:CartesianIndices{N}}
    box::Box
    start::Dims{N}
    count::Int
end

@primitive begin
    # The items in parts, each of which makes a plain loop.
    innermost_runs(items) = (items,)
    innermost_runs(box::UnitBox) = IndexColumns(box, first(box).I, length(box))
    innermost_runs(part::SubArray{<:Any,1,<:UnitBox,<:Tuple{AbstractUnitRange}}) = columns_of_part(part.parent, part)
    innermost_runs(part::SubArray{<:Any,1,<:ReshapedArray{<:Any,1,<:UnitBox},<:Tuple{AbstractUnitRange}}) =
        columns_of_part(part.parent.parent, part)

    columns_of_part(box::UnitBox, part::SubArray) =
        IndexColumns(box, (isempty(part) ? first(box) : first(part)).I, length(part))

    @inline function iterate(columns::IndexColumns, (start, left)::Tuple = (columns.start, columns.count))
        left <= 0 && return nothing
        ranges, later = columns.box.indices, tuple_tail(start)
        count = min(last(ranges[1]) - start[1] + 1, left)
        next = (first(ranges[1]), something(successor(later, tuple_tail(ranges)), later)...)
        return IndexColumn(start[1], start[1] + count - 1, later), (next, left - count)
    end

    iterate(column::IndexColumn) = (CartesianIndex(column.first, column.later...), column.first)
    iterate(column::IndexColumn, previous::Int) =
        previous == column.last ? nothing : (CartesianIndex(previous + 1, column.later...), previous + 1)
end
