# Broadcast styles, through which a type of a program chooses the kind of result that dot calls give.
#
# The styles of all operands are joined into that of the call. A type then adds a method of `broadcasted` for its style,
# or one of `similar`, `copy` or `copyto!` for `Broadcasted{ItsStyle}`.

"`BroadcastStyle(T)` is the style of a type of operand. `BroadcastStyle(a, b)` says which of two styles wins."
abstract type BroadcastStyle end

"The supertype of the styles of arrays with `N` dimensions, or any number. `S(Val(M))` is the style for `M` of them."
abstract type AbstractArrayStyle{N} <: BroadcastStyle end

"The style of the library's own types, which gives way to every other."
struct DefaultArrayStyle{N} <: AbstractArrayStyle{N} end

(::Type{<:DefaultArrayStyle})(::Val{N}) where {N} = DefaultArrayStyle{N}()

"The default style of vectors."
const DefaultVectorStyle = DefaultArrayStyle{1}

"The default style of matrices."
const DefaultMatrixStyle = DefaultArrayStyle{2}

"A ready-made style for the array type `A`."
struct ArrayStyle{A} <: AbstractArrayStyle{Any} end

"A ready-made style for the type `T`."
struct Style{T} <: BroadcastStyle end

"What `BroadcastStyle(a, b)` gives for styles without a rule."
struct Unknown <: BroadcastStyle end

"The style of a broadcast over arrays whose styles have no rule. It gives an `Array`."
struct ArrayConflict <: AbstractArrayStyle{Any} end

BroadcastStyle(::Type{T}) where {T} = DefaultArrayStyle{ndims(T)}()
BroadcastStyle(::Type{<:AbstractArray{<:Any,N}}) where {N} = DefaultArrayStyle{N}()
BroadcastStyle(::Type{<:Tuple}) = Style{Tuple}()
BroadcastStyle(::Type{<:Broadcasted{S}}) where {S} = S()

# The rules that need no declaring are in one method, so that none of a program is ambiguous with them.
function BroadcastStyle(a::BroadcastStyle, b::BroadcastStyle)
    (typeof(a) === typeof(b) || b isa Union{Unknown,DefaultArrayStyle{0}}) && return a
    a isa AbstractArrayStyle || return Unknown()
    b isa Style{Tuple} && return a isa AbstractArrayStyle{0} ? b : a
    gives_way = b isa DefaultArrayStyle || (!(b isa ArrayStyle) && type_wrapper(typeof(a)) === type_wrapper(typeof(b)))
    return gives_way ? with_dimensions_of(a, b) : Unknown()
end

with_dimensions_of(a::AbstractArrayStyle{M}, ::AbstractArrayStyle{N}) where {M,N} =
    M === Any || N === Any || M >= N ? a : typeof(a)(Val(N))

"The style of a broadcast over these operands."
combine_styles(operands...) = joint_style(operands)

joint_style(::Tuple{}) = DefaultArrayStyle{0}()
joint_style(args::Tuple{Any}) = style_of(args[1])
joint_style(args::Tuple) = result_style(style_of(args[1]), joint_style(tuple_tail(args)))

style_of(x) = BroadcastStyle(typeof(x))
style_of(tree::Broadcasted) = tree.style

"The style that wins among those given, by the rule for either order."
result_style(style::BroadcastStyle) = style
result_style(a::DefaultArrayStyle{M}, b::DefaultArrayStyle{N}) where {M,N} = M < N ? b : a

function result_style(a::BroadcastStyle, b::BroadcastStyle)
    forward, backward = BroadcastStyle(a, b), BroadcastStyle(b, a)
    if forward isa Unknown && backward isa Unknown
        return a isa AbstractArrayStyle && b isa AbstractArrayStyle ? ArrayConflict() : Unknown()
    end
    forward isa Unknown && return backward
    (backward isa Unknown || forward === backward) && return forward
    error("conflicting broadcast rules: $a and $b give $forward in one order, and $backward in the other")
end
