# Broadcast styles, through which a type of a program chooses the kind of result that dot calls give.
#
# The styles of all operands are joined into that of the call. A type then adds a method of `similar`, `copy` or
# `copyto!` for `Broadcasted{ItsStyle}`.

"`BroadcastStyle(T)` is the style of a type of operand. `BroadcastStyle(a, b)` says which of two styles wins."
abstract type BroadcastStyle end

"The supertype of the styles of arrays with `N` dimensions, or any number."
abstract type AbstractArrayStyle{N} <: BroadcastStyle end

"The style of the library's own types, which gives way to every other."
struct DefaultArrayStyle{N} <: AbstractArrayStyle{N} end

"A ready-made style for the array type `A`."
struct ArrayStyle{A} <: AbstractArrayStyle{Any} end

"A ready-made style for the type `T`."
struct Style{T} <: BroadcastStyle end

"What `BroadcastStyle(a, b)` gives for styles without a rule."
struct Unknown <: BroadcastStyle end

BroadcastStyle(::Type) = DefaultArrayStyle{0}()
BroadcastStyle(::Type{<:AbstractArray{<:Any,N}}) where {N} = DefaultArrayStyle{N}()
BroadcastStyle(::Type{<:Broadcasted{S}}) where {S} = S()
BroadcastStyle(::BroadcastStyle, ::BroadcastStyle) = Unknown()

joint_style(::Tuple{}) = DefaultArrayStyle{0}()
joint_style(args::Tuple{Any}) = BroadcastStyle(typeof(args[1]))
joint_style(args::Tuple) = winning_style(BroadcastStyle(typeof(args[1])), joint_style(tuple_tail(args)))

winning_style(a::DefaultArrayStyle{M}, b::DefaultArrayStyle{N}) where {M,N} = M < N ? b : a

function winning_style(a::BroadcastStyle, b::BroadcastStyle)
    a === b && return a
    BroadcastStyle(a, b) isa Unknown || return BroadcastStyle(a, b)
    BroadcastStyle(b, a) isa Unknown || return BroadcastStyle(b, a)
    return a isa DefaultArrayStyle ? b : b isa DefaultArrayStyle ? a : DefaultArrayStyle{0}()
end

size(tree::Broadcasted) = operand_size(tree)
ndims(tree::Broadcasted) = length(size(tree))
length(tree::Broadcasted) = element_count(size(tree))
eachindex(tree::Broadcasted) = ndims(tree) == 1 ? OneTo(length(tree)) : CartesianIndices(size(tree))
IteratorEltype(::Type{<:Broadcasted}) = EltypeUnknown()
IteratorSize(::Type{B}) where {B<:Broadcasted} = HasShape{ndims(B)}()
getindex(tree::Broadcasted, indices::Union{Integer,CartesianIndex}...) =
    element_for(tree, CartesianIndices(size(tree))[indices...])
iterate(tree::Broadcasted, state...) = iterate(Generator(tree, CartesianIndices(size(tree))), state...)
similar(tree::Broadcasted{<:DefaultArrayStyle}, ::Type{T}) where {T} = Array{T}(undef, size(tree))
reduce_along(f, op, tree::Broadcasted, init, dims) = reduce_along(f, op, collect(tree), init, dims)

ndims(::Type{<:Broadcasted{<:Any,<:Any,Args}}) where {Args} = maximum(operand_ndims, fieldtypes(Args); init = 0)

operand_ndims(T::Type) = T <: Tuple ? 1 : T <: Union{Number,AbstractChar,Ref,Scalar,ScalarType,Type} ? 0 : ndims(T)

function copy(tree::Broadcasted)
    items = collect(Generator(tree, CartesianIndices(size(tree))))
    return copyto!(similar(tree, eltype(items)), items)
end
