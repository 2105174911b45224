# Functions that make or apply other functions.

export identity, |>, ∘, ComposedFunction, Returns, splat, precompile

"`identity(x)` is `x`."
identity(x) = x

"`x |> f` is `f(x)`."
|>(x, f) = f(x)

"The function `outer ∘ inner`."
struct ComposedFunction{O,I} <: Function
    outer::O
    inner::I
    ComposedFunction{O,I}(outer, inner) where {O,I} = new{O,I}(outer, inner)
    ComposedFunction(outer, inner) = new{callable_type(outer),callable_type(inner)}(outer, inner)
end

(f::ComposedFunction)(args...; keywords...) = f.outer(f.inner(args...; keywords...))

"`f ∘ g` is the function that calls `g`, and then `f` on the result."
∘(f) = f
∘(f, g) = ComposedFunction(f, g)
∘(f, g, h, others...) = ∘(f ∘ g, h, others...)

!(f::Function) = (!) ∘ f
!(f::ComposedFunction{typeof(!)}) = f.inner

function show(io::IO, f::ComposedFunction)
    if f.outer === (!)
        print(io, '!')
    else
        f.outer isa ComposedFunction ? show(io, f.outer) : show_operand(io, f.outer)
        print(io, " ∘ ")
    end
    show_operand(io, f.inner)
end

function show_operand(io::IO, f)
    is_enclosed = f isa ComposedFunction ? f.outer !== (!) : f isa Function && is_operator(nameof(f))
    is_enclosed ? (print(io, '('); show(io, f); print(io, ')')) : show(io, f)
end

"`Fix{N}(f, x)` is the function that calls `f` with its own arguments, and with `x` as the `N`th."
struct Fix{N,F,T} <: Function
    f::F
    x::T
end

function Fix{N}(f, x) where {N}
    N isa Int && N >= 1 || throw(ArgumentError("the `N` of `Fix{N}` must be a positive `Int`, but is $(repr(N))"))
    return Fix{N,callable_type(f),callable_type(x)}(f, x)
end

"`Fix1(f, x)` is the function `y -> f(x, y)`."
const Fix1{F,T} = Fix{1,F,T}

"`Fix2(f, x)` is the function `y -> f(y, x)`."
const Fix2{F,T} = Fix{2,F,T}

(fixed::Fix{1})(others...) = fixed.f(fixed.x, others...)
(fixed::Fix{2})(y, others...) = fixed.f(y, fixed.x, others...)
function (fixed::Fix{N})(others...; keywords...) where {N}
    count = nfields(others)
    count >= N - 1 || throw(ArgumentError("expected at least $(N - 1) arguments to `Fix{$N}`, but got $count"))
    return fixed.f(others[1:N-1]..., fixed.x, others[N:end]...; keywords...)
end

==(x) = Fix2(==, x)
!=(x) = Fix2(!=, x)
<(x) = Fix2(<, x)
<=(x) = Fix2(<=, x)
>(x) = Fix2(>, x)
>=(x) = Fix2(>=, x)
isequal(x) = Fix2(isequal, x)

"`Returns(value)` is a function that ignores its arguments and returns `value`."
struct Returns{T} <: Function
    value::T
end

(f::Returns)(args...; keywords...) = f.value

struct Splat{F} <: Function
    f::F
end

(splatted::Splat)(args) = splatted.f(args...)
show(io::IO, splatted::Splat) = print(io, "splat(", repr(splatted.f), ')')

"`splat(f)` is the function `args -> f(args...)`."
splat(f) = Splat(f)

# Short lists are spelled out so that they inline. A long one must not make a specialization for each length.
fold_arguments(op, result, ::Tuple{}) = result
fold_arguments(op, result, xs::Tuple{Any}) = op(result, getfield(xs, 1))
fold_arguments(op, result, xs::Tuple{Any,Any}) = op(op(result, getfield(xs, 1)), getfield(xs, 2))
function fold_arguments(op, result, xs::Tuple{Any,Any,Any})
    return op(op(op(result, getfield(xs, 1)), getfield(xs, 2)), getfield(xs, 3))
end
@inline function fold_arguments(op, result, xs::Tuple)
    is_long(xs) && return fold_in_loop(op, result, xs)
    result = op(op(op(op(result, getfield(xs, 1)), getfield(xs, 2)), getfield(xs, 3)), getfield(xs, 4))
    return fold_arguments(op, result, tuple_tail(tuple_tail(tuple_tail(tuple_tail(xs)))))
end

function fold_in_loop(op, result, xs::Tuple)
    for i in 1:nfields(xs)
        result = op(result, getfield(xs, i))
    end
    return result
end

"""
    precompile(f, types::Tuple)
    precompile(Tuple{typeof(f), types...})

Makes machine code now for a call with arguments of these concrete types, and for the methods that it is sure to call.
It says whether there is such a method.
"""
precompile(f, types::Tuple) = hasmethod(f, types) && precompile(Tuple{Core.Typeof(f),types...})
precompile(call::Type{<:Tuple}) = precompile_call(call)
