# Broadcasts that one linear index cannot run through. They have a loop for each dimension, and find each operand's
# column before the innermost, which then has little left to work out.

# As `collect` does it. The box is not empty.
function collect_expanded(tree::Broadcasted, box::CartesianIndices)
    start = element_for(tree, first(box))
    dest = Array{typeof(start)}(undef, size(box))
    dest[1] = start
    misfit = store_columns!(Fitting(), dest, tree, size(box), ())
    misfit === nothing && return dest
    x, index = misfit
    return collect_wider(dest, LinearIndices(dest)[index] - 1, x, Generator(tree, box), index)
end

# The two ways to store. The first leaves out the very first element, and returns one that doesn't fit.
struct Fitting end
struct Converting end

# Stores each element whose last subscripts are `later`, until a column returns something.
@inline function store_columns!(way, dest::AbstractArray, tree::Broadcasted, dims::Dims, later::Dims)
    length(later) + 1 == length(dims) && return store_column!(way, dest, column_of(tree, later), dims[1], later)
    for i in 1:dims[length(dims)-length(later)]
        found = store_columns!(way, dest, tree, dims, (i, later...))
        found === nothing || return found
    end
end

@inline function store_column!(::Fitting, dest::Array{T}, tree::Broadcasted, rows::Int, later::Dims) where {T}
    for i in (element_count(later) == 1 ? 2 : 1):rows
        x = element_for(tree, i)
        x isa T || return (x, CartesianIndex((i, later...)))
        dest[i, later...] = x
    end
end

@inline function store_column!(::Converting, dest::AbstractArray, tree::Broadcasted, rows::Int, later::Dims)
    column = dest isa StridedView ? column_of(dest, later) : nothing
    for i in 1:rows
        x = element_for(tree, i)
        column === nothing ? (dest[CartesianIndex((i, later...))] = x) : (column.parent[place_in(column, i)] = x)
    end
end

const StridedView = SubArray{<:Any,<:Any,<:Array,<:Tuple{Vararg{Union{Int,OrdinalRange{Int}}}}}

# Element `i` lies at `offset + step * i`. The step is 0 where one element stands for all.
struct StridedColumn{A<:Array}
    parent::A
    offset::Int
    step::Int
end

struct OperandColumn{A,Later<:Tuple}
    operand::A
    later::Later
end

place_in(column::StridedColumn, i::Int) = column.offset + column.step * i
element_for(column::StridedColumn, i) = column.parent[place_in(column, i)]
element_for(column::OperandColumn, i) = element_for(column.operand, CartesianIndex((i, column.later...)))

column_of(x, later::Dims) = OperandColumn(x, later)
@inline column_of(tree::Broadcasted{Style,F}, later::Dims) where {Style,F} =
    (args = columns_of(tree.args, later); new_struct(Broadcasted{Style,F,typeof(args)}, tree.f, args))

@inline function column_of(a::Union{Array,StridedView}, later::Dims)
    first = place_of(a, clamped_subscripts(size(a), (1, later...)))
    step = size(a, 1) == 1 ? 0 : place_of(a, clamped_subscripts(size(a), (2, later...))) - first
    return StridedColumn(parent(a), first - step, step)
end

columns_of(::Tuple{}, ::Dims) = ()
@inline columns_of(args::Tuple, later::Dims) = (column_of(args[1], later), columns_of(tuple_tail(args), later)...)

# The linear index in the `Array` beneath.
place_of(a::Array, subscripts::Dims) = linear_index(size(a), subscripts)
@inline place_of(v::SubArray, subscripts::Dims) = place_of(v.parent, indices_in_parent(v.indices, subscripts))
