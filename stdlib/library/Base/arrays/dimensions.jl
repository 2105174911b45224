# Work along one dimension of an array: reductions with `dims`, running totals and differences.

export accumulate, accumulate!, cumsum, cumsum!, cumprod, cumprod!, diff
export sum!, prod!, maximum!, minimum!, extrema!, any!, all!, count!

# The runs of elements along dimension `d`, as views, in the shape of `a` with that dimension reduced to length 1.
function lanes(a::AbstractArray, d::Integer)
    d < 1 && no_such_dimension(d)
    return Generator(Lane(a, lane_stride(size(a), d), size(a, d)), CartesianIndices(reduced_size(size(a), d)))
end

struct Lane{A<:AbstractArray}
    array::A
    stride::Int
    length::Int
end

function applied(lane::Lane, start::CartesianIndex)
    from, stride = linear_index(size(lane.array), start.I), max(lane.stride, 1)
    return new_view(lane.array, (from:stride:from+stride*(lane.length-1),))
end

@primitive reduced_size(extents::Tuple, dims) = ntuple(d -> d in dims ? 1 : extents[d], Val(length(extents)))

# Like `lanes`, for several dimensions at once.
struct Block{A<:AbstractArray,D}
    array::A
    dims::D
end

@primitive applied(block::Block, start::CartesianIndex{N}) where {N} =
    view(block.array, ntuple(d -> d in block.dims ? (1:size(block.array, d)) : (start[d]:start[d]), Val(N))...)

struct Folding{F,Op,Init}
    f::F
    op::Op
    init::Init
end

applied(folding::Folding, part) = fold_items(folding.f, folding.op, part, folding.init)

function check_dimensions(dims)
    for d in dims
        d isa Integer || throw(ArgumentError("dimensions must be integers, got $(repr(dims))"))
        d < 1 && no_such_dimension(d)
    end
end

function reduce_along(f, op, a::AbstractArray, init, dims)
    check_dimensions(dims)
    is_plain = f isa PlainTransform && op isa PlainOperation && a isa Array{<:BitReal} && isconcretetype(eltype(a))
    if is_plain && dims isa Int && init isa NoInit && !isempty(a)
        return reduce_in_order(f, op, a, dims)
    end
    parts = dims isa Integer ? lanes(a, dims) : Generator(Block(a, dims), CartesianIndices(reduced_size(size(a), dims)))
    results = Generator(Folding(f, op, init), parts)
    return in_kind_of(a, init isa NoInit ? collect(results) : collect(typeof(init), results))
end

# For built-in numbers, the result of each of these has the type that it has for one item.
const PlainOperation = Union{Adding,Multiplying,Largest,Smallest}

# Goes through the array in the order of memory, which lets the loops run on SIMD lanes.
function reduce_in_order(f, op, a::Array, d::Int)
    stride, count = lane_stride(size(a), d), size(a, d)
    dest = Array{typeof(sole_result(op, applied(f, a[1])))}(undef, reduced_size(size(a), d))
    for done in 0:stride:length(dest)-1
        before = done * count
        if stride == 1
            dest[done+1] = reduce_items(f, op, new_view(a, (before+1:before+count,)), NoInit(), :)
            continue
        end
        for i in 1:stride
            dest[done+i] = sole_result(op, applied(f, a[before+i]))
        end
        for offset in before+stride:stride:before+stride*(count-1), i in 1:stride
            dest[done+i] = combined(op, dest[done+i], applied(f, a[offset+i]))
        end
    end
    return dest
end

flat_dimensions(dest::AbstractArray, a::AbstractArray) = [d for d in 1:ndims(a) if size(dest, d) == 1]

# Unless `init` is true, what `dest` holds takes part.
function reduce_into!(f, op, dest::AbstractArray, a::AbstractArray, init::Bool)
    results = reduce_along(f, op, a, NoInit(), flat_dimensions(dest, a))
    sizes_agree(size(results), size(dest)) ||
        throw(DimensionMismatch("cannot reduce an array of size $(size(a)) into one of size $(size(dest))"))
    for (i, result) in zip(eachindex(dest), results)
        dest[i] = init ? result : op isa Bounding ? combined(op, combined(op, dest[i], result[1]), result[2]) :
            combined(op, dest[i], result)
    end
    return dest
end

"Stores in `dest` the sums of `a` along the dimensions in which `dest` has length 1."
sum!(dest::AbstractArray, a::AbstractArray; init::Bool = true) = reduce_into!(Unchanged(), Adding(), dest, a, init)
sum!(f, dest::AbstractArray, a::AbstractArray; init::Bool = true) = reduce_into!(f, Adding(), dest, a, init)

"Like `sum!`, for products."
prod!(dest::AbstractArray, a::AbstractArray; init::Bool = true) = reduce_into!(Unchanged(), Multiplying(), dest, a, init)
prod!(f, dest::AbstractArray, a::AbstractArray; init::Bool = true) = reduce_into!(f, Multiplying(), dest, a, init)

"Like `sum!`, for the largest elements."
maximum!(dest::AbstractArray, a::AbstractArray; init::Bool = true) = reduce_into!(Unchanged(), Largest(), dest, a, init)
maximum!(f, dest::AbstractArray, a::AbstractArray; init::Bool = true) = reduce_into!(f, Largest(), dest, a, init)

"Like `sum!`, for the smallest elements."
minimum!(dest::AbstractArray, a::AbstractArray; init::Bool = true) = reduce_into!(Unchanged(), Smallest(), dest, a, init)
minimum!(f, dest::AbstractArray, a::AbstractArray; init::Bool = true) = reduce_into!(f, Smallest(), dest, a, init)

"Like `sum!`, for whether some element is true."
any!(dest::AbstractArray, a::AbstractArray; init::Bool = true) = reduce_into!(Unchanged(), |, dest, a, init)
any!(f, dest::AbstractArray, a::AbstractArray; init::Bool = true) = reduce_into!(f, |, dest, a, init)

"Like `sum!`, for whether every element is true."
all!(dest::AbstractArray, a::AbstractArray; init::Bool = true) = reduce_into!(Unchanged(), &, dest, a, init)
all!(f, dest::AbstractArray, a::AbstractArray; init::Bool = true) = reduce_into!(f, &, dest, a, init)

"Like `sum!`, for the number of elements that are true, or make `f` true."
count!(dest::AbstractArray, a::AbstractArray; init::Bool = true) = count!(Unchanged(), dest, a; init)
count!(f, dest::AbstractArray, a::AbstractArray; init::Bool = true) = sum!(x -> applied(f, x)::Bool, dest, a; init)

"Like `sum!`, for the least and the greatest element."
extrema!(dest::AbstractArray, a::AbstractArray; init::Bool = true) = reduce_into!(Unchanged(), Bounding(), dest, a, init)
extrema!(f, dest::AbstractArray, a::AbstractArray; init::Bool = true) = reduce_into!(f, Bounding(), dest, a, init)

# Gives the result of a fold after each item.
struct Accumulate{Op,I,Init}
    op::Op
    source::I
    init::Init
end

function iterate(running::Accumulate)
    next = iterate(running.source)
    next === nothing && return nothing
    total = running.init isa NoInit ? sole_result(running.op, next[1]) : combined(running.op, running.init, next[1])
    return total, (total, next[2])
end

function iterate(running::Accumulate, state::Tuple)
    next = iterate(running.source, state[2])
    next === nothing && return nothing
    total = combined(running.op, state[1], next[1])
    return total, (total, next[2])
end

length(running::Accumulate) = length(running.source)
size(running::Accumulate) = size(running.source)
IteratorSize(::Type{<:Accumulate{<:Any,I}}) where {I} = IteratorSize(I)
IteratorEltype(::Type{<:Accumulate}) = EltypeUnknown()

"""
The result of folding with `op` after each item, or after each element along the dimension `dims`.

Example:

    accumulate(max, [1, 3, 2])  # => [1, 3, 3]
"""
accumulate(op, items; init = NoInit(), dims = nothing) = accumulated(op, items, init, dims)

"Like `accumulate`, storing the results in `dest`."
function accumulate!(op, dest::AbstractArray, a::AbstractArray; init = NoInit(), dims = nothing)
    dims === nothing && ndims(a) > 1 && throw(ArgumentError("`dims` must be given for an array of several dimensions"))
    common_size(dest, a)
    return copyto!(dest, dims === nothing ? Accumulate(op, unaliased(dest, a), init) : accumulated(op, a, init, dims))
end

function accumulated(op, t::Tuple, init, ::Nothing)
    isempty(t) && return ()
    is_long(t) && return Tuple(Accumulate(op, t, init))
    total = init isa NoInit ? sole_result(op, t[1]) : combined(op, init, t[1])
    return (total, accumulated(op, tuple_tail(t), total, nothing)...)
end

function accumulated(op, items, init, ::Nothing)
    totals = collect(Accumulate(op, items, init))
    # Totals of a loosely typed array keep its type, so that an array with room for `missing` gives another.
    items isa AbstractArray && eltype(totals) <: eltype(items) && return with_eltype(eltype(items), totals)
    # The first total is an item as it came, and may be of a narrower type of number than the others.
    is_mixed = !isconcretetype(eltype(totals)) && isconcretetype(eltype(items)) && !isempty(totals)
    is_mixed && eltype(totals) <: Number && return collect(joined_eltype(vec(totals)), totals)
    is_mixed && eltype(items) <: Array{<:Number} && op isa Union{Adding,typeof(+)} &&
        return collect(typeof(last(totals)), totals)
    return totals
end

function accumulated(op, a::AbstractArray, init, d::Integer)
    isempty(a) && return similar(a, eltype(accumulated(op, vec(collect(a)), init, nothing)))
    keeps_type = op isa Union{Adding,Multiplying} && init isa NoInit && a isa Union{Array{Int},Array{Float32},Array{Float64}}
    keeps_type && d >= 1 && return accumulate_in_place!(op, copy(a), lane_stride(size(a), d), size(a, d))
    totals = [accumulated(op, lane, init, nothing) for lane in lanes(a, d)]
    dest = Array{joined_eltype(vec(totals))}(undef, size(a))
    for (lane, total) in zip(lanes(dest, d), totals)
        copyto!(lane, total)
    end
    return dest
end

# Each lane has `count` elements that lie `stride` apart. This goes through the array in the order of memory.
function accumulate_in_place!(op, a::Array, stride::Int, count::Int)
    for before in 0:stride*count:length(a)-1
        if stride == 1
            # A total that was read back from memory would make each step wait for the last store.
            total = a[before+1]
            for i in before+2:before+count
                a[i] = total = combined(op, total, a[i])
            end
        else
            for i in before+stride+1:before+stride*count
                a[i] = combined(op, a[i-stride], a[i])
            end
        end
    end
    return a
end

"""
The running sums of the items, or of the elements along the dimension `dims`.

Example:

    cumsum([1, 2, 3])  # => [1, 3, 6]
"""
cumsum(items; dims = only_dimension(items)) = running_sums(items, dims)

running_sums(items, dims) = accumulated(Adding(), items, NoInit(), dims)

const SummedInHalves = Union{IEEEFloat,Complex{<:IEEEFloat}}

function running_sums(v::AbstractVector{T}, dims) where {T<:SummedInHalves}
    # An overlay that singles out `+` sees one addition for each element. One that takes all calls keeps the rounding.
    is_singled_out = is_observed(+) && !is_observed(identity)
    isconcretetype(T) && (dims === nothing || dims == 1) && !is_singled_out || return accumulated(Adding(), v, NoInit(), dims)
    sums = collect(v)
    length(sums) > 1 && running_sums_in_halves!(sums, 2, length(sums), sums[1])
    return sums
end

const LONGEST_PLAIN_RUNNING_SUM = 127

# Each part is summed by itself, and only then added to the sum of all `before` it, which keeps the rounding error
# small. Gives the sum of the part.
function running_sums_in_halves!(v::Vector{T}, from::Int, to::Int, before::T)::T where {T}
    count = to - from + 1
    if count > LONGEST_PLAIN_RUNNING_SUM
        middle = from + count >> 1
        left = running_sums_in_halves!(v, from, middle - 1, before)
        return combined(Adding(), left, running_sums_in_halves!(v, middle, to, combined(Adding(), before, left)))
    end
    total = v[from]
    v[from] = combined(Adding(), before, total)
    for i in from+1:to
        total = combined(Adding(), total, v[i])
        v[i] = combined(Adding(), before, total)
    end
    return total
end

"The running products of the items, or of the elements along the dimension `dims`."
cumprod(items; dims = only_dimension(items)) = accumulated(Multiplying(), items, NoInit(), dims)

"Like `cumsum`, storing the results in `dest`."
function cumsum!(dest::AbstractArray, a::AbstractArray; dims = only_dimension(a))
    eltype(a) <: SummedInHalves || return accumulate!(Adding(), dest, a; dims)
    common_size(dest, a)
    return copyto!(dest, cumsum(a; dims))
end

"Like `cumprod`, storing the results in `dest`."
cumprod!(dest::AbstractArray, a::AbstractArray; dims = only_dimension(a)) = accumulate!(Multiplying(), dest, a; dims)

only_dimension(items) = items isa AbstractArray && ndims(items) > 1 ? throw(UndefKeywordError(:dims)) : nothing

"""
The differences between neighbours in a vector, or along the dimension `dims`.

Example:

    diff([1, 4, 9])  # => [3, 5]
"""
function diff(v::AbstractVector; dims::Integer = 1)
    dims == 1 || no_such_dimension(dims)
    items = v isa Vector ? v : collect(v)
    return view(items, 2:length(items)) - view(items, 1:length(items)-1)
end

function diff(a::AbstractArray; dims::Integer)
    1 <= dims <= ndims(a) || throw(ArgumentError("dimension $dims out of range (1:$(ndims(a)))"))
    return selectdim(a, dims, 2:size(a, dims)) - selectdim(a, dims, 1:size(a, dims)-1)
end
