# Broadcasting. Nested dot calls build one lazy tree of `Broadcasted`, which is then evaluated in a single pass.

export broadcast, broadcast!, @__dot__, Broadcast

"""
    broadcasted([style,] f, args...)

What `f.(args...)` calls to build its tree. A method can give another lazy or finished result, as those of ranges do.
"""
broadcasted(f, args...) = (given = operands(args); broadcasted(joint_style(given), f, given...))
broadcasted(style::BroadcastStyle, f, args...) =
    new_struct(Broadcasted{typeof(style),Nothing,callable_type(f),typeof(args)}, style, f, args, nothing)

operands(::Tuple{}) = ()
operands(args::Tuple) = (broadcastable(args[1]), operands(tuple_tail(args))...)

"What stands for `x` in a broadcast. Give `Ref(x)` for a type whose values count as single elements."
broadcastable(x) = collect(x)
broadcastable(x::Union{AbstractArray,Tuple,Number,AbstractChar,Ref,Broadcasted}) = x
broadcastable(x::Union{AbstractString,Symbol,Function,Nothing,Missing,Val,Pair,CartesianIndex,IO}) = Scalar(x)
broadcastable(x::Union{AbstractPattern,RoundingMode,UndefInitializer,AbstractRNG}) = Scalar(x)
broadcastable(::Type{T}) where {T} = ScalarType{T}()
broadcastable(::Union{AbstractDict,NamedTuple}) =
    throw(ArgumentError("broadcasting over dictionaries and `NamedTuple`s is reserved"))

# Cells that need no allocation. A type is held as a parameter, so that inference knows which it is.
struct Scalar{T} <: Ref{T}
    value::T
end

struct ScalarType{T} <: Ref{Type{T}} end

getindex(cell::Scalar) = cell.value
getindex(::ScalarType{T}) where {T} = T

# Whether one linear index serves for all operands, because none needs to be expanded to `dims`.
needs_no_expansion(x, dims::Tuple) = isempty(operand_size(x))
needs_no_expansion(t::Tuple, dims::Tuple) = length(t) == 1 || dims == (length(t),)
needs_no_expansion(a::AbstractArray, dims::Tuple) = ndims(a) == 0 || (is_linear(a) && size(a) == dims)
needs_no_expansion(tree::Broadcasted, dims::Tuple) = none_need_expansion(tree.args, dims)
none_need_expansion(args::Tuple, dims::Tuple) =
    isempty(args) || (needs_no_expansion(args[1], dims) && none_need_expansion(tuple_tail(args), dims))

# The element of an operand at a linear or a Cartesian index of the result.
element_for(x::Union{Number,AbstractChar}, index) = x
element_for(cell::Ref, index) = cell[]
element_for(scalar::Scalar, index) = scalar.value
element_for(::ScalarType{T}, index) where {T} = T
element_for(t::Tuple, index) = length(t) == 1 ? t[1] : t[index[1]]
function element_for(a, index)
    dims = a isa AbstractArray ? size(a) : operand_size(a)
    return index isa CartesianIndex ? a[clamped_subscripts(dims, index.I)...] : isempty(dims) ? a[] : a[index]
end
@inline element_for(tree::Broadcasted, index) = call_on_elements(tree.f, tree.args, index)

clamped_subscripts(::Tuple{}, ::Tuple) = ()
clamped_subscripts(dims::Tuple, subscripts::Tuple) =
    (dims[1] == 1 ? 1 : subscripts[1], clamped_subscripts(tuple_tail(dims), later_dimensions(subscripts))...)

@inline call_on_elements(f, args::Tuple{Any}, index) = f(element_for(args[1], index))
@inline call_on_elements(f, args::Tuple{Any,Any}, index) = f(element_for(args[1], index), element_for(args[2], index))
@inline call_on_elements(f, args::Tuple, index) = f(elements_for(args, index)...)

elements_for(::Tuple{}, index) = ()
@inline elements_for(args::Tuple, index) = (element_for(args[1], index), elements_for(tuple_tail(args), index)...)

# `x .^ 2`. The exponent is part of the tree's type, so that the loop is compiled for it.
struct FixedExponent{n} <: Function end

const LibraryOperand = Union{Array,SubArray,AbstractRange,Broadcasted{<:DefaultArrayStyle}}

broadcasted_power(power, x, ::Val{n}) where {n} = broadcasted(power, x, n)
broadcasted_power(::typeof(^), x::LibraryOperand, ::Val{n}) where {n} =
    style_of(x) isa DefaultArrayStyle ? Broadcasted(FixedExponent{n}(), (x,)) : broadcasted(^, x, n)

@primitive (::FixedExponent{n})(x) where {n} = x^n
@inline call_on_elements(::FixedExponent{n}, args::Tuple{Any}, index) where {n} =
    (x = element_for(args[1], index); @shown x^n)

# `a .&& b` and `a .|| b`, which evaluate `b` only where they need it.
struct ShortCircuit{decisive} end

const andand = ShortCircuit{false}()
const oror = ShortCircuit{true}()

call_on_elements(::ShortCircuit{decisive}, args::Tuple{Any,Any}, index) where {decisive} =
    passes(element_for(args[1], index)) == decisive ? decisive : element_for(args[2], index)

@inline applied(tree::Broadcasted, index) = element_for(tree, index)

"Evaluates the tree that `broadcasted` has built."
materialize(x) = x
materialize(tree::Broadcasted) = copy(instantiate(tree))

function copy(tree::Broadcasted)
    tree.style isa AbstractArrayStyle{0} && return element_for(tree, 1)
    tree.style isa Unknown && throw(ArgumentError("no rule says which of the styles of the operands wins"))
    T = combine_eltypes(tree.f, tree.args)
    isconcretetype(T) && return copyto!(similar(tree, T), tree)
    items = collect(Generator(tree, CartesianIndices(size(tree))))
    return copyto!(similar(tree, eltype(items)), items)
end

copy(tree::Broadcasted{Style{Tuple}}) = tuple_elements(tree, Val(operand_size(tree)[1]))

# The library's own arrays take the type of their elements from the values, and so don't wait for inference.
function copy(tree::Broadcasted{<:DefaultArrayStyle})
    dims = size(tree)
    isempty(dims) && return element_for(tree, 1)
    is_flat = 0 in dims || needs_no_expansion(tree, dims)
    is_flat && is_wordwise(tree) && return store_in_order!(BitArray(undef, dims), tree)
    result = is_flat ? collect(Generator(tree, LinearIndices(dims))) : collect_expanded(tree, CartesianIndices(dims))
    return result isa Array{Bool} ? as_bits(result) : result
end

tuple_elements(tree::Broadcasted, ::Val{0}) = ()
tuple_elements(tree::Broadcasted, ::Val{n}) where {n} =
    n > LONGEST_UNROLLED_TUPLE ? Tuple(Generator(tree, 1:n)) :
        (tuple_elements(tree, Val(n - 1))..., element_for(tree, n))

"What `dest .= source` calls."
materialize!(dest, source) = materialize!(dest, Broadcasted(identity, (broadcastable(source),)))
materialize!(dest, tree::Broadcasted) = materialize!(result_style(style_of(dest), tree.style), dest, tree)
materialize!(::BroadcastStyle, dest, tree::Broadcasted) = copyto!(dest, instantiate(with_axes(tree, axes(dest))))

# The style has its say first, and then the type of the destination.
copyto!(dest::AbstractArray, tree::Broadcasted) = copyto!(dest, convert(Broadcasted{Nothing}, tree))

function copyto!(dest::AbstractArray, given::Broadcasted{Nothing})
    dims = operand_size(dest)
    size(given) == dims || check_expands_to(dims, size(given))
    tree = unaliased(dest, given)
    if isempty(dims) || is_linear(dest) && needs_no_expansion(tree, dims)
        store_in_order!(dest, tree)
    elseif !(0 in dims)
        store_expanded!(Converting(), dest, tree, dims)
    end
    return dest
end

copyto!(cell::Ref, tree::Broadcasted) = setindex!(cell, element_for(tree, 1))

function store_in_order!(dest::AbstractArray, tree::Broadcasted)
    for index in 1:length(dest)
        dest[index] = element_for(tree, index)
    end
end

# The destination itself is safe to read, since each element is read before it is written.
unaliased(dest::AbstractArray, tree::Broadcasted) = with_operands(tree, unaliased_operands(dest, tree.args))

unaliased_operands(::AbstractArray, ::Tuple{}) = ()
unaliased_operands(dest::AbstractArray, args::Tuple) =
    (args[1] === dest ? args[1] : unaliased(dest, args[1]), unaliased_operands(dest, tuple_tail(args))...)

"`broadcast(f, args...)` is `f.(args...)`: it calls `f` on matching elements, and expands dimensions of length 1."
broadcast(f, args...) = materialize(broadcasted(f, args...))

"`broadcast!(f, dest, args...)` is `dest .= f.(args...)`."
broadcast!(f, dest, args...) = materialize!(dest, broadcasted(f, args...))

"A dotted operator as a value, such as `.+`."
struct BroadcastFunction{F} <: Function
    f::F
end

(dotted::BroadcastFunction)(args...) = broadcast(dotted.f, args...)
show(io::IO, dotted::BroadcastFunction) = print(io, "Base.Broadcast.BroadcastFunction(", dotted.f, ')')

"`@. code` puts a dot on every call, operator and assignment, except on calls marked with `\$`."
macro __dot__(code)
    return esc(dotted(code))
end

function dotted(code)
    code isa Expr || return code
    head = code.head
    head === :$ && return code.args[1]
    args = Any[dotted(arg) for arg in code.args]
    if head === :call
        callee = code.args[1]
        (callee === :(:) || callee === Viewing || isexpr(callee, :$)) && return Expr(:call, args...)
        callee isa Symbol && isoperator(callee) && startswith(String(callee), '.') && return Expr(:call, args...)
        return Expr(:., args[1], Expr(:tuple, args[2:end]...))
    elseif (head === :(<:) || head === :(>:)) && length(args) == 2
        return Expr(:call, dotted_name(head), args...)
    elseif head === :comparison
        for i in 2:2:length(args)
            args[i] = dotted_name(args[i])
        end
    elseif head === :let || head === :for
        args[1] = code.args[1]
    elseif head === :function || (head === :(=) && isexpr(code.args[1], :call))
        args[1] = code.args[1]
    elseif head === :&& || head === :|| || endswith(String(head), '=')
        head = dotted_name(head)
    end
    return Expr(head, args...)
end

dotted_name(operator::Symbol) = startswith(String(operator), '.') ? operator : Symbol('.', operator)
