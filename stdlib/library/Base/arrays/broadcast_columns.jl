# Broadcasts that one linear index cannot run through. They have a loop for each dimension, and find each operand's
# column before the innermost, which then has little left to work out.

# As `collect` does it. The box is not empty.
function collect_expanded(tree::Broadcasted, box::CartesianIndices)
    start = element_for(tree, first(box))
    dest = Array{typeof(start)}(undef, size(box))
    dest[1] = start
    misfit = store_expanded!(Fitting(), dest, tree, size(box))
    misfit === nothing && return dest
    x, index = misfit
    return collect_wider(dest, LinearIndices(dest)[index] - 1, x, Generator(tree, box), index)
end

# The two ways to store. The first leaves out the very first element, and returns one that doesn't fit.
struct Fitting end
struct Converting end

# Steps of 1 that are known as such make a loop that can run on SIMD lanes.
struct UnitSteps end
struct AnySteps end

function store_expanded!(way, dest::AbstractArray, tree::Broadcasted, dims::Dims)
    has_unit_steps(tree, dims[1]) && has_unit_steps(dest, dims[1]) && return store_all!(way, UnitSteps(), dest, tree, dims)
    return store_all!(way, AnySteps(), dest, tree, dims)
end

@noinline store_all!(way, steps, dest::AbstractArray, tree::Broadcasted, dims::Dims) =
    store_columns!(way, steps, dest, tree, dims, ())

# Stores each element whose last subscripts are `later`, until a column returns something.
@inline function store_columns!(way, steps, dest::AbstractArray, tree::Broadcasted, dims::Dims, later::Dims)
    if length(later) + 1 == length(dims)
        return store_column!(way, steps, dest, column_of(tree, later, steps), dims[1], later)
    end
    for i in 1:dims[length(dims)-length(later)]
        found = store_columns!(way, steps, dest, tree, dims, (i, later...))
        found === nothing || return found
    end
end

@inline function store_column!(::Fitting, steps, dest::Array{T}, tree::Broadcasted, rows::Int, later::Dims) where {T}
    for i in (element_count(later) == 1 ? 2 : 1):rows
        x = element_for(tree, i)
        x isa T || return (x, CartesianIndex((i, later...)))
        dest[i, later...] = x
    end
end

@inline function store_column!(::Converting, steps, dest::AbstractArray, tree::Broadcasted, rows::Int, later::Dims)
    column = dest isa StridedView ? column_of(dest, later, steps) : nothing
    for i in 1:rows
        x = element_for(tree, i)
        column === nothing ? (dest[CartesianIndex((i, later...))] = x) : (column.parent[place_in(column, i)] = x)
    end
end

const StridedView = SubArray{<:Any,<:Any,<:Array,<:Tuple{Vararg{Union{Int,OrdinalRange{Int}}}}}

# Element `i` lies at `offset + step * i`. The step is 0 where one element stands for all.
struct StridedColumn{A<:Array,Step<:Union{Int,UnitSteps}}
    parent::A
    offset::Int
    step::Step
end

struct OperandColumn{A,Later<:Tuple}
    operand::A
    later::Later
end

place_in(column::StridedColumn, i::Int) = column.offset + (column.step isa UnitSteps ? i : column.step * i)
element_for(column::StridedColumn, i) = column.parent[place_in(column, i)]
element_for(column::OperandColumn, i) = element_for(column.operand, CartesianIndex((i, column.later...)))

has_unit_steps(x, rows::Int) = true
has_unit_steps(a::Array, rows::Int) = size(a, 1) == rows
has_unit_steps(v::StridedView, rows::Int) = v.indices isa Tuple{AbstractUnitRange,Vararg} && size(v, 1) == rows
has_unit_steps(tree::Broadcasted, rows::Int) = all_have_unit_steps(tree.args, rows)
all_have_unit_steps(args::Tuple, rows::Int) =
    isempty(args) || (has_unit_steps(args[1], rows) && all_have_unit_steps(tuple_tail(args), rows))

column_of(x, later::Dims, steps) = OperandColumn(x, later)
@inline column_of(tree::Broadcasted, later::Dims, steps) = with_operands(tree, columns_of(tree.args, later, steps))

@inline function column_of(a::Union{Array,StridedView}, later::Dims, steps)
    first = place_of(a, clamped_subscripts(size(a), (1, later...)))
    steps isa UnitSteps && return StridedColumn(parent(a), first - 1, steps)
    step = size(a, 1) == 1 ? 0 : place_of(a, clamped_subscripts(size(a), (2, later...))) - first
    return StridedColumn(parent(a), first - step, step)
end

columns_of(::Tuple{}, ::Dims, steps) = ()
@inline columns_of(args::Tuple, later::Dims, steps) =
    (column_of(args[1], later, steps), columns_of(tuple_tail(args), later, steps)...)

# The linear index in the `Array` beneath.
place_of(a::Array, subscripts::Dims) = linear_index(size(a), subscripts)
@inline place_of(v::SubArray, subscripts::Dims) = place_of(v.parent, indices_in_parent(v.indices, subscripts))
