# A lazy broadcast as a value: its shape, its elements, and the array that can hold them.

"A call of `f` on matching elements of `args` that is yet to be made. `axes` is `nothing` until they are worked out."
struct Broadcasted{Style,Axes,F,Args<:Tuple}
    style::Style
    f::F
    args::Args
    axes::Axes

    Broadcasted{Style,Axes,F,Args}(f, args::Tuple, axes) where {Style,Axes,F,Args} =
        new{Style,Axes,F,Args}(Style(), f, args, axes)
end

Broadcasted(style::Union{BroadcastStyle,Nothing}, f, args::Tuple, axes = nothing) =
    new_struct(Broadcasted{typeof(style),typeof(axes),callable_type(f),typeof(args)}, style, f, args, axes)
Broadcasted(f, args::Tuple, axes = nothing) = Broadcasted(joint_style(args), f, args, axes)
Broadcasted{Style}(f, args::Tuple, axes = nothing) where {Style} = Broadcasted(Style(), f, args, axes)

convert(::Type{Broadcasted{Style}}, tree::Broadcasted) where {Style} = Broadcasted{Style}(tree.f, tree.args, tree.axes)

@inline with_operands(tree::Broadcasted{Style,Axes,F}, args::Tuple) where {Style,Axes,F} =
    new_struct(Broadcasted{Style,Axes,F,typeof(args)}, tree.style, tree.f, args, tree.axes)

@inline with_axes(tree::Broadcasted{Style,<:Any,F,Args}, axes::Tuple) where {Style,F,Args} =
    new_struct(Broadcasted{Style,typeof(axes),F,Args}, tree.style, tree.f, tree.args, axes)

"`Broadcast.instantiate(tree)` is the tree with its axes, once the sizes of its operands are known to fit them."
instantiate(x) = x
function instantiate(tree::Broadcasted)
    tree.axes === nothing || return (check_expands_to(lengths_of(tree.axes), joint_size(tree.args)); tree)
    tree.style isa Union{AbstractArrayStyle{0},Style{Tuple}} && return tree
    return with_axes(tree, axes_of(joint_size(tree.args)))
end

check_expands_to(dims::Tuple, source_dims::Tuple) =
    sizes_agree(expanded_size(dims, source_dims), dims) ||
        throw(DimensionMismatch("cannot broadcast an array of size $source_dims into one of size $dims"))

operand_size(x) = (require_one_based_indexing(x); lengths_of(axes(x)))
operand_size(a::Union{Array,SubArray,BitArray}) = size(a)
operand_size(::Union{Number,AbstractChar,Ref}) = ()
operand_size(t::Tuple) = (length(t),)
operand_size(tree::Broadcasted) = joint_size(tree.args)

joint_size(::Tuple{}) = ()
joint_size(args::Tuple) = expanded_size(operand_size(args[1]), joint_size(tuple_tail(args)))

function expanded_size(a::Tuple, b::Tuple)
    isempty(a) && return b
    isempty(b) && return a
    m, n = a[1], b[1]
    m == n || m == 1 || n == 1 ||
        throw(DimensionMismatch("arrays could not be broadcast to a common size: a dimension has lengths $m and $n"))
    return (m == 1 ? n : m, expanded_size(tuple_tail(a), tuple_tail(b))...)
end

axes(tree::Broadcasted) = tree.axes === nothing ? axes_of(joint_size(tree.args)) : tree.axes
size(tree::Broadcasted) = lengths_of(axes(tree))
ndims(tree::Broadcasted) = length(axes(tree))
ndims(::Type{<:Broadcasted{<:Any,Axes,<:Any,Args}}) where {Axes,Args} =
    Axes === Nothing ? maximum(T -> T <: Tuple ? 1 : ndims(T), fieldtypes(Args); init = 0) : fieldcount(Axes)
length(tree::Broadcasted) = element_count(size(tree))

IndexStyle(tree::Broadcasted) = IndexStyle(typeof(tree))
IndexStyle(::Type{B}) where {B<:Broadcasted} = B <: Broadcasted{<:Any,<:Tuple{Any}} ? IndexLinear() : IndexCartesian()
eachindex(tree::Broadcasted) = eachindex(ndims(tree) == 1 ? IndexLinear() : IndexStyle(tree), tree)
eachindex(style::IndexStyle, tree::Broadcasted) =
    style isa IndexLinear ? OneTo(length(tree)) : CartesianIndices(axes(tree))
LinearIndices(tree::Broadcasted) = LinearIndices(axes(tree))

getindex(tree::Broadcasted, indices::Union{Integer,CartesianIndex}...) =
    element_for(tree, CartesianIndices(size(tree))[indices...])
iterate(tree::Broadcasted, state...) = iterate(Generator(tree, CartesianIndices(size(tree))), state...)
IteratorEltype(::Type{<:Broadcasted}) = EltypeUnknown()
IteratorSize(::Type{B}) where {B<:Broadcasted} = HasShape{ndims(B)}()
reduce_along(f, op, tree::Broadcasted, init, dims) = reduce_along(f, op, collect(tree), init, dims)

similar(tree::Broadcasted, ::Type{T}) where {T} = similar(tree, T, axes(tree))
similar(::Broadcasted{<:Union{DefaultArrayStyle,ArrayConflict}}, ::Type{T}, dims) where {T} =
    similar(T === Bool ? BitArray : Array{T}, dims)

"The type of the elements of a broadcast of `f` over `args`, as far as inference can tell."
function combine_eltypes(f, args::Tuple)
    T = return_type(call_on_elements, Tuple{callable_type(f),typeof(args),Int})
    return T isa Union ? joined_members(T) : T
end

function show(io::IO, tree::Broadcasted)
    print(io, "Base.Broadcast.Broadcasted", tree.style isa DefaultArrayStyle ? "" : "{$(typeof(tree.style))}")
    print(io, '(', tree.f, ", ", tree.args, ')')
end
