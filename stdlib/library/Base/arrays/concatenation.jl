# Joining arrays: what `[a; b]`, `[a b]` and `[a;; b]` call, and `cat` and `stack`.
# A block that is no array counts as one element.

export vcat, hcat, hvcat, hvncat, cat, stack

block_size(x) = ()
block_size(a::AbstractArray) = size(a)
block_extent(x, d::Int) = 1
block_extent(a::AbstractArray, d::Int) = size(a, d)
block_eltype(x) = x isa Union{AbstractArray,ElasticBlock} ? eltype(x) : typeof(x)

# Blocks come in a tuple, or in a vector when there may be many. Short tuples are unrolled for inference.
is_short(blocks) = blocks isa Tuple && nfields(blocks) <= 8

function joined_eltype(blocks)
    blocks isa Tuple{} && return Union{}
    is_short(blocks) && return promote_type(block_eltype(blocks[1]), joined_eltype(tuple_tail(blocks)))
    is_uniform(blocks) && return block_eltype(blocks[1])
    T = Union{}
    for block in blocks
        T = promote_type(T, block_eltype(block))
    end
    return T
end

function joined_ndims(blocks)
    blocks isa Tuple{} && return 0
    is_short(blocks) && return max(length(block_size(blocks[1])), joined_ndims(tuple_tail(blocks)))
    is_uniform(blocks) && return length(block_size(blocks[1]))
    n = 0
    for block in blocks
        n = max(n, length(block_size(block)))
    end
    return n
end

is_uniform(blocks) = false
is_uniform(::Tuple{T,Vararg{T}}) where {T} = true
is_uniform(::AbstractVector{T}) where {T} = isconcretetype(T)

# The result is the kind of array that `similar` makes for the first block, such as a `BitArray`.
joined_kind(blocks, a::Array) = isempty(blocks) ? a : like_block(first(blocks), a)

like_block(block, a::Array) = a
like_block(::BitArray, a::Array{Bool}) = as_bits(a)
like_block(block::AbstractArray, a::Array) = made_like(block, a)

"""
Joins arrays and single elements along the first dimension, as `[a; b]` does.

Example:

    vcat([1, 2], 3, [4])  # => [1, 2, 3, 4]
"""
vcat(blocks...) = typed_vcat(joined_eltype(blocks), blocks...)
vcat() = Any[]

"""
Joins arrays and single elements along the second dimension, as `[a b]` does.

Example:

    hcat([1, 2], [3, 4])  # => [1 3; 2 4]
"""
hcat(blocks...) = typed_hcat(joined_eltype(blocks), blocks...)
hcat() = Any[]

typed_vcat(::Type{T}, blocks...) where {T} = concatenate(T, blocks, 1, Val(max(1, joined_ndims(blocks))))
typed_hcat(::Type{T}, blocks...) where {T} =
    isempty(blocks) ? T[] : concatenate(T, blocks, 2, Val(max(2, joined_ndims(blocks))))
typed_hcat(::AbstractArray, blocks...) = throw(ArgumentError("indices are separated by commas, not by spaces"))

# Joining all blocks at once copies each only once.
function reduce_items(::Unchanged, op::Union{typeof(vcat),typeof(hcat)}, blocks::AbstractVector{<:AbstractVecOrMat},
    ::NoInit, ::Colon)
    isempty(blocks) && no_neutral_element()
    d = op === vcat ? 1 : 2
    return concatenate(joined_eltype(blocks), blocks, d, Val(max(d, joined_ndims(blocks))))
end

"Joins arrays along the dimension `dims`. With several dimensions, the blocks lie on a diagonal between zeros."
cat(blocks...; dims) = isempty(blocks) ? Any[] : concatenate_along(joined_eltype(blocks), blocks, dims)

concatenate_along(::Type{T}, blocks, ::Val{d}) where {T,d} = concatenate_along(T, blocks, d)
concatenate_along(::Type{T}, blocks, d::Integer) where {T} =
    d < 1 ? no_such_dimension(d) : concatenate(T, blocks, Int(d), Val(max(Int(d), joined_ndims(blocks))))

@primitive function concatenate_along(::Type{T}, blocks, dims) where {T}
    check_dimensions(dims)
    n = max(maximum(dims), joined_ndims(blocks))
    dest = zeros(T, ntuple(d -> d in dims ? sum(block -> block_extent(block, d), blocks) : shared_extent(blocks, d), n))
    corner = zeros(Int, n)
    for block in blocks
        view(dest, ntuple(d -> corner[d] .+ (1:block_extent(block, d)), n)...) .= block
        foreach(d -> corner[d] += block_extent(block, d), dims)
    end
    return dest
end

"A square block that takes its size from the blocks beside it, as `I` does. Calling it with a size gives a matrix."
abstract type ElasticBlock end

block_size(::ElasticBlock) = (0, 0)

# The size in dimension `d` of the first block that has one.
function firm_extent(blocks, d::Int)
    for block in blocks
        block isa ElasticBlock || return block_extent(block, d)
    end
    return nothing
end

function has_elastic(blocks)
    blocks isa Tuple{Vararg{Union{AbstractArray,Number}}} && return false
    for block in blocks
        block isa ElasticBlock && return true
    end
    return false
end

function with_elastic_size(blocks, n::Union{Int,Nothing})
    n === nothing && throw(ArgumentError("the size of `I` doesn't follow from the blocks beside it"))
    return Any[block isa ElasticBlock ? block(n) : block for block in blocks]
end

function concatenate(::Type{T}, blocks, along::Int, ::Val{N}) where {T,N}
    has_elastic(blocks) &&
        return concatenate(T, with_elastic_size(blocks, firm_extent(blocks, 3 - along)), along, Val(N))
    dest = Array{T,N}(undef, joined_size(blocks, along, Val(N)))
    isempty(dest) && return joined_kind(blocks, dest)
    stride = lane_stride(size(dest), along)
    period = stride * size(dest, along)
    at = 1
    for block in blocks
        run = stride * block_extent(block, along)
        place_block!(dest, at, block, run, period)
        at += run
    end
    return joined_kind(blocks, dest)
end

# A block lands in the result as runs of equal length, one in each period.
place_block!(dest::Array, at::Int, x, ::Int, ::Int) = setindex!(dest, x, at)
function place_block!(dest::Array, at::Int, block::AbstractArray, run::Int, period::Int)
    for k in 0:div(length(dest), period)-1
        copyto!(dest, at + k * period, block, 1 + k * run, run)
    end
    return dest
end

joined_size(blocks, along::Int, ::Val{0}) = ()
joined_size(blocks, along::Int, ::Val{d}) where {d} =
    (joined_size(blocks, along, Val(d - 1))..., d == along ? total_extent(blocks, d) : shared_extent(blocks, d))

function total_extent(blocks, d::Int)
    total = 0
    for block in blocks
        total += block_extent(block, d)
    end
    return total
end

function shared_extent(blocks, d::Int)
    extent = block_extent(blocks[1], d)
    for block in blocks
        other = block_extent(block, d)
        other == extent ||
            throw(DimensionMismatch("cannot join arrays whose sizes in dimension $d are $extent and $other"))
    end
    return extent
end

"Joins blocks row by row, as `[a b; c d]` does. `rows` holds the number of blocks in each."
function hvcat(rows::Union{Tuple,Integer}, blocks...)
    isempty(blocks) && return Any[]
    # For numbers of one type, Julia counts the elements before it compares the rows.
    if rows isa Tuple{Any,Vararg} && is_uniform(blocks) && blocks[1] isa Number
        needed = rows[1] * length(rows)
        needed == length(blocks) || wrong_block_count(needed, length(blocks))
    end
    return typed_hvcat(joined_eltype(blocks), rows, blocks...)
end

wrong_block_count(needed::Integer, given::Int) =
    throw(ArgumentError("the rows need $needed blocks, but there are $given"))

typed_hvcat(::Type{T}, width::Integer, blocks...) where {T} =
    typed_hvcat(T, repeated_tuple(width, Val(cld(length(blocks), width))), blocks...)

function typed_hvcat(::Type{T}, rows::Tuple, blocks...) where {T}
    joined_ndims(blocks) == 0 && return matrix_by_rows(T, rows, blocks)
    needed = @without sum(rows; init = 0)
    needed == length(blocks) || wrong_block_count(needed, length(blocks))
    ends = @without cumsum(collect(rows))
    lines = [Any[blocks...][stop-n+1:stop] for (n, stop) in zip(rows, ends)]
    joined = Any[firm_extent(line, 1) === nothing ? nothing : concatenate_along(T, line, 2) for line in lines]
    for (i, line) in enumerate(lines)
        joined[i] === nothing || continue
        # A row of elastic blocks shares out the width of the other rows.
        width = firm_extent(Filter(!isnothing, joined), 2)
        joined[i] =
            concatenate(T, with_elastic_size(line, width === nothing ? nothing : div(width, length(line))), 2, Val(2))
    end
    return concatenate(T, joined, 1, Val(max(2, joined_ndims(blocks))))
end

function matrix_by_rows(::Type{T}, rows::Tuple, items::Tuple) where {T}
    width = rows[1]
    for i in eachindex(rows)
        rows[i] == width || throw(DimensionMismatch("row $i has $(rows[i]) elements, but the first has $width"))
    end
    width * length(rows) == length(items) || wrong_block_count(width * length(rows), length(items))
    dest = Matrix{T}(undef, length(rows), width)
    for i in eachindex(rows), j in 1:width
        dest[i, j] = items[(i-1)*width+j]
    end
    return dest
end

# Joins each run of blocks, of the given lengths, into one.
function joined_groups(::Type{T}, blocks::Vector{Any}, lengths, along::Int) where {T}
    joined, at = Any[], 0
    for n in lengths
        push!(joined, concatenate_along(T, blocks[at+1:at+n], along))
        at += n
    end
    return joined
end

"Joins blocks along several dimensions, as `[a; b;; c; d]` does."
hvncat(d::Integer, blocks...) = typed_hvncat(joined_eltype(blocks), d, blocks...)
hvncat(shape::Tuple, by_rows::Bool, blocks...) = typed_hvncat(joined_eltype(blocks), shape, by_rows, blocks...)

function typed_hvncat(::Type{T}, d::Integer, blocks...) where {T}
    d < 0 && no_such_dimension(d)
    d == 0 && return sole_block(T, blocks)
    isempty(blocks) && return Array{T === Union{} ? Any : T}(undef, repeated_tuple(0, Val(d)))
    return concatenate_along(T, blocks, d)
end

function sole_block(::Type{T}, blocks::Tuple) where {T}
    length(blocks) == 1 || throw(ArgumentError("a 0-dimensional array is made of exactly one block"))
    return Array{T}(as_block(blocks[1]))
end

# `shape` holds the number of blocks along each dimension, or for each level the number of blocks in each of its groups.
function typed_hvncat(::Type{T}, shape::Tuple, by_rows::Bool, blocks...) where {T}
    isempty(shape) && return sole_block(T, blocks)
    check_shape(shape, length(blocks))
    joined, held = Any[blocks...], fill(1, length(blocks))
    for level in eachindex(shape)
        along = by_rows && level <= 2 && !(shape isa Tuple{Integer}) ? 3 - level : level
        lengths = shape[level] isa Integer ? fill(shape[along], div(length(joined), shape[along])) :
            group_lengths(held, shape[level])
        joined = joined_groups(T, joined, lengths, along)
        held = shape[level]
    end
    return only(joined)
end

@primitive function check_shape(shape::Tuple, count::Int)
    all(level -> !isempty(level) && all(>(0), level), shape) ||
        throw(ArgumentError("`shape` argument must consist of positive integers"))
    for needed in (shape[1] isa Integer ? prod(shape) : map(sum, shape))
        needed == count || wrong_block_count(needed, count)
    end
    length(last(shape)) == 1 || throw(ArgumentError("the last level of `shape` must have one group"))
end

# How many of the smaller groups make up each larger one, given the number of blocks in each.
function group_lengths(smaller, larger::Tuple)
    lengths, at = Int[], 0
    for wanted in larger
        start = at
        while wanted > 0
            wanted -= smaller[at+=1]
        end
        wanted == 0 || throw(DimensionMismatch("the groups of one level don't fit into those of the next"))
        push!(lengths, at - start)
    end
    return lengths
end

"""
`stack([f,] collections; dims)` makes collections of one size the slices of an array, along new last dimensions or
`dims`.

Example:

    stack([[1, 2], [3, 4]])  # => [1 3; 2 4]
"""
stack(collections; dims = :) = stacked(collections isa AbstractArray ? collections : collect(collections), dims)
stack(f, collections...; dims = :) = stack(Generator(f, collections...); dims)

function stacked(collections::AbstractArray, ::Colon)
    isempty(collections) && throw(ArgumentError("`stack` on an empty collection is not allowed"))
    slices = collect(Generator(Collecting(), collections))
    inner = size(first(slices))
    dest = Array{joined_eltype(vec(slices))}(undef, (inner..., size(slices)...))
    for (i, slice) in enumerate(slices)
        size(slice) == inner ||
            throw(DimensionMismatch("stack expects uniform slices, got sizes $inner and $(size(slice))"))
        copyto!(dest, (i - 1) * length(slice) + 1, slice)
    end
    return joined_kind(collections, dest)
end

function stacked(collections::AbstractArray, d::Integer)
    dest = stacked(vec(collections), :)
    n = ndims(dest)
    1 <= d <= n || throw(ArgumentError("cannot stack slices of $(n - 1) dimensions along dimension $d"))
    return d == n ? dest : permutedims(dest, (1:d-1..., n, d:n-1...))
end

struct Collecting end
applied(::Collecting, items) = items isa Array ? items : collect(items)
