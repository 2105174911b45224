# Comprehensions in several dimensions over ranges and vectors. They get a loop for each dimension, which counts.

const GridAxis = Union{AbstractRange,Vector}
const Grid = ProductIterator{<:Tuple{GridAxis,GridAxis,Vararg{GridAxis}}}

function collect_by_value(g::Generator{<:Grid})
    sources, dims = g.iter.sources, size(g)
    0 in dims && return array_for(inferred_eltype(g), g)
    start = applied(g.f, grid_point(sources, first(CartesianIndices(dims)).I))
    dest = array_for(typeof(start), g)
    array_set!(dest, start, 1)
    misfit = fill_grid!(dest, g.f, sources, dims, (), ())
    misfit === nothing && return dest
    x, index = misfit
    rest = Generator(AtGridPoint(g.f, sources), CartesianIndices(dims))
    return collect_wider(dest, linear_index(dims, index) - 1, x, rest, CartesianIndex(index))
end

grid_point(::Tuple{}, ::Tuple{}) = ()
grid_point(sources::Tuple, index::Tuple) = (sources[1][index[1]], grid_point(tuple_tail(sources), tuple_tail(index))...)

struct AtGridPoint{F,Sources<:Tuple}
    f::F
    sources::Sources
end

applied(at::AtGridPoint, index::CartesianIndex) = applied(at.f, grid_point(at.sources, index.I))

# Stores each element but the very first whose last subscripts are `later`, where the sources have `items`.
# It returns the first result that doesn't fit, with its subscripts.
@inline function fill_grid!(dest::Array{T}, f, sources::Tuple, dims::Dims, later::Dims, items::Tuple) where {T}
    d = length(dims) - length(later)
    for i in (d == 1 && element_count(later) == 1 ? 2 : 1):dims[d]
        point = (item_on_axis(sources[d], i), items...)
        if d > 1
            misfit = fill_grid!(dest, f, sources, dims, (i, later...), point)
            misfit === nothing || return misfit
        else
            x = applied(f, point)
            x isa T || return (x, (i, later...))
            array_set!(dest, x, i, later...)
        end
    end
end

item_on_axis(source::Vector, i::Int) = source[i]
item_on_axis(source::AbstractRange, i::Int) = source isa OrdinalRange{Int} ? value_at(source, i) : source[i]
