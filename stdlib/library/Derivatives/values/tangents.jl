# Tangents: derivatives in the shape of a value.
#
# A layout has the shape that a value had at some moment, and says where the derivative of each of its floats is kept.
# Tuples, named tuples, arrays and dictionaries of layouts are layouts, and `nothing` is that of a value without floats.
# Each mode has its own kind of place, and its own way to hold a value together with the places of its floats.

using LinearAlgebra: Adjoint, Diagonal, Transpose, diag

"The value that `x` stands for in a mode."
function value_of end

"The field or the element `i` of `x`, as the mode holds it."
function part_of end

"The place of the float `x`, or the places of an array of floats. It is `nothing` for a constant."
function place_of end

"`slope_at(slopes, place, i)` is the derivative of element `i`. `add_slope!(slopes, place, i, dx)` adds to it."
function slope_at end

struct FloatLayout{T,P}
    place::P
end

struct ArrayLayout{T,N,P}
    place::P
    extents::Dims{N}
end

struct ComplexLayout{R,I}
    re::R
    im::I
end

# An array that shows the elements at these linear indices of another.
struct ViewLayout{P,N}
    parent::P
    positions::Array{Int,N}
end

struct DiagonalLayout{D}
    diagonal::D
end

const View = Union{SubArray,Base.ReshapedArray,Adjoint{<:Real},Transpose{<:Number}}

layout(mode, x) = layout(mode, x, value_of(mode, x))

function layout(mode, x, ::T) where {T<:IEEEFloat}
    place = place_of(mode, x)
    return FloatLayout{T,typeof(place)}(place)
end

function layout(mode, x, a::Array{T,N}) where {T<:IEEEFloat,N}
    place = place_of(mode, x)
    return ArrayLayout{T,N,typeof(place)}(place, size(a))
end

layout(mode, x, ::Complex{<:IEEEFloat}) = ComplexLayout(part_layout(mode, x, 1), part_layout(mode, x, 2))

function layout(mode, x, a::Array)
    reaches_float(a) || return nothing
    return reshape(Any[part_layout(mode, x, i) for i in eachindex(a)], size(a))
end

layout(mode, x, items::Tuple) = reaches_float(items) ? item_layouts(mode, x) : nothing
item_layouts(mode, x) = ntuple(i -> part_layout(mode, x, i), nfields(value_of(mode, x)))

function layout(mode, x, d::Dict)
    reaches_float(d.values) || return nothing
    entries = part_of(mode, x, Base.fieldindex(typeof(d), :values))
    return Dict{keytype(d),Any}(d.keys[i] => part_layout(mode, entries, i) for i in eachindex(d.codes) if d.codes[i] != 0)
end

function layout(mode, x, ::IdDict)
    entries = part_layout(mode, x, 1)
    return entries === nothing ? nothing : IdDict{Any,Any}(getfield(key, 1) => item for (key, item) in entries)
end

layout(mode, x, ::Diagonal{<:IEEEFloat}) = DiagonalLayout(part_layout(mode, x, 1))

function layout(mode, x, value)
    reaches_float(value) || return nothing
    value isa View && shows_array(value) && return ViewLayout(part_layout(mode, x, 1), collect(positions(value)))
    return named_tuple(fieldnames(typeof(value)), item_layouts(mode, x))
end

part_layout(mode, x, i::Int) = has_part(value_of(mode, x), i) ? layout(mode, part_of(mode, x, i)) : nothing

# A value that contains itself has no finite shape, so it counts as a constant.
argument_layouts(mode, x) = ntuple(nfields(value_of(mode, x))) do i
    contains_itself(getfield(value_of(mode, x), i)) ? nothing : part_layout(mode, x, i)
end

shows_array(a) = a isa Array || a isa View && shows_array(parent(a))

positions(a::SubArray) = view(LinearIndices(parent(a)), parentindices(a)...)
positions(a::Base.ReshapedArray) = reshape(1:length(a), size(a))
positions(a::Union{Adjoint,Transpose}) = transpose(collect(LinearIndices(parent(a))))

slope_at(slopes, ::Nothing, ::Int) = 0.0

# Adding `0.0` turns the `-0.0` of a place that nothing has reached into a plain zero.
tangent(slopes, ::Nothing) = nothing
tangent(slopes, x::FloatLayout{T}) where {T} = T(slope_at(slopes, x.place, 1) + 0.0)
tangent(slopes, z::ComplexLayout) = Complex(tangent(slopes, z.re), tangent(slopes, z.im))
tangent(slopes, a::ViewLayout) = tangent(slopes, a.parent)[a.positions]
tangent(slopes, items::Union{Tuple,NamedTuple}) = map(x -> tangent(slopes, x), items)
tangent(slopes, items::Array{Any}) = reshape([tangent(slopes, x) for x in vec(items)], size(items))
tangent(slopes, a::DiagonalLayout) = Diagonal(tangent(slopes, a.diagonal))
tangent(slopes, entries::IdDict) = IdDict(key => tangent(slopes, x) for (key, x) in entries)
tangent(slopes, entries::Dict) = Dict(key => tangent(slopes, x) for (key, x) in entries)

function tangent(slopes, a::ArrayLayout{T}) where {T}
    found = Array{T}(undef, a.extents)
    for i in eachindex(found)
        found[i] = slope_at(slopes, a.place, i) + 0.0
    end
    return found
end

is_constant(x) = x === nothing || x isa Union{FloatLayout,ArrayLayout} && x.place === nothing

function add_tangent!(slopes, x, given)
    is_constant(x) && return
    dx = unthunk(given)
    dx isa Union{Nothing,AbstractZero} || add_parts!(slopes, x, dx)
    return
end

add_parts!(slopes, x::FloatLayout, dx::Number) = add_slope!(slopes, x.place, 1, Float64(real(dx)))

function add_parts!(slopes, z::ComplexLayout, dz::Number)
    add_tangent!(slopes, z.re, real(dz))
    add_tangent!(slopes, z.im, imag(dz))
end

function add_parts!(slopes, a::ArrayLayout, da::AbstractArray{<:Number})
    check_extents(a.extents, da)
    for (i, dx) in enumerate(da)
        add_slope!(slopes, a.place, i, Float64(real(dx)))
    end
end

function add_parts!(slopes, a::ViewLayout, da::AbstractArray{<:Number})
    check_extents(size(a.positions), da)
    spread = zero(tangent(slopes, a.parent))
    foreach((at, dx) -> spread[at] += eltype(spread) <: Real ? real(dx) : dx, a.positions, da)
    add_tangent!(slopes, a.parent, spread)
end

add_parts!(slopes, a::DiagonalLayout, da::AbstractMatrix) = add_tangent!(slopes, a.diagonal, diag(da))

function add_parts!(slopes, items::Union{Tuple,Array{Any}}, given::Union{Tuple,AbstractArray})
    length(items) == length(given) ||
        throw(DimensionMismatch("a tangent with $(length(given)) items stands for $(length(items))"))
    foreach((x, dx) -> add_tangent!(slopes, x, dx), items, given)
end

function add_parts!(slopes, fields::Union{NamedTuple,AbstractDict}, given::Union{NamedTuple,AbstractDict})
    for (name, dx) in pairs(given)
        haskey(fields, name) || throw(ArgumentError("a tangent has the part $(repr(name)), which its value has not"))
        add_tangent!(slopes, fields[name], dx)
    end
end

add_parts!(slopes, x, dx) =
    throw(ArgumentError("a $(typeof(dx)) cannot stand for a tangent of the type $(typeof(tangent(slopes, x)))"))

# Dimensions of length 1 may differ.
function check_extents(extents::Dims, da::AbstractArray)
    size(da) == extents || filter(!isone, collect(size(da))) == filter(!isone, collect(extents)) ||
        throw(DimensionMismatch("a tangent of size $(size(da)) stands for an array of size $extents"))
end
