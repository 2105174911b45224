# The partial derivatives of the library's primitives. `partial(f, Val(i), y, xs...)` is that of `y = f(xs...)` for
# argument `i`, or `nothing` where `y` doesn't vary with it. Each is only evaluated if its argument is active.

export @scalar_rule

"""
`@scalar_rule f(x, y) = (dfdx, dfdy)` gives the partial derivatives of a function of numbers, one for each argument.
They take the place of its body, in both modes.
"""
macro scalar_rule(definition)
    isexpr(definition, :(=), 2) && isexpr(definition.args[1], :call) || throw(ArgumentError("`@scalar_rule` takes `f(x, ...) = (dfdx, ...)`"))
    f, parameters, slopes = definition.args[1].args[1], definition.args[1].args[2:end], definition.args[2]
    isexpr(slopes, :block) && count(part -> !(part isa LineNumberNode), slopes.args) == 1 && (slopes = slopes.args[end])
    if isexpr(slopes, :tuple) && length(slopes.args) != length(parameters)
        throw(ArgumentError("the rule for `$f` needs $(length(parameters)) derivatives, one for each argument"))
    end
    callee, typed = :(::$(argument_type)($f)), map(x -> x isa Symbol ? :($x::Real) : x, parameters)
    rules = map(eachindex(parameters)) do i
        slope = isexpr(slopes, :tuple) ? slopes.args[i] : :($slopes[$i])
        :((::$(typeof(partial)))($callee, ::Val{$i}, _, $(typed...)) = $slope)
    end
    marker = :((::$(typeof(scalar_rule)))($callee, $(typed...)) = nothing)
    return esc(Expr(:block, rules..., marker, nothing))
end

# It has a method for each call that a `@scalar_rule` covers.
function scalar_rule end

has_scalar_rule(types::Tuple) = dispatches(Tuple{typeof(scalar_rule),types...})

function no_rule(f, xs::Tuple)
    types = join(map(x -> "::$(typeof(x))", xs), ", ")
    throw(ArgumentError("cannot differentiate the primitive `$f($types)`: give it a rule with `@scalar_rule`"))
end

# A factor of zero wins over an infinite one, so that a function which is flat around a point has the slope 0 there.
@inline function times(a, b)
    product = a * b
    return product == product || !(iszero(a) | iszero(b)) ? product : zero(product)
end

@inline times(a, b::Integer) = iszero(b) ? zero(a) : a * b

partial(f, ::Val, y, xs...) = no_rule(f, xs)

const Stepwise = Union{
    typeof(round),typeof(floor),typeof(ceil),typeof(trunc),typeof(sign),typeof(zero),typeof(one),typeof(eps),
    typeof(div),typeof(fld),typeof(cld),typeof(round_float),typeof(floor_float),typeof(ceil_float),typeof(trunc_float),
}
const Unchanging = Union{typeof(+),typeof(float),typeof(real),typeof(conj),Type{<:AbstractFloat}}

partial(::Stepwise, ::Val, y, xs...) = nothing
partial(::Unchanging, ::Val, y, xs::Real...) = true
partial(::Union{typeof(nextfloat),typeof(prevfloat)}, ::Val{1}, y, x, steps...) = true
partial(::Union{typeof(oftype),typeof(convert_float)}, ::Val{i}, y, model, x) where {i} = i == 2 ? true : nothing

partial(::typeof(-), ::Val{1}, y, x) = -1
partial(::typeof(-), ::Val{i}, y, a, b) where {i} = i == 1 ? true : -1
partial(::typeof(*), ::Val{i}, y, a, b) where {i} = i == 1 ? b : a
partial(::typeof(/), ::Val{1}, y, a, b) = one(y) / b
partial(::typeof(/), ::Val{2}, y, a, b) = -y / b
partial(::typeof(inv), ::Val{1}, y, x) = -y * y
partial(::Union{typeof(fma),typeof(muladd)}, ::Val{i}, y, a, b, c) where {i} = i == 1 ? b : i == 2 ? a : one(y)
partial(::typeof(ldexp), ::Val{1}, y, x, n) = ldexp(one(y), n)
partial(::Union{typeof(rem),typeof(mod)}, ::Val{1}, y, a, b) = true
partial(::Union{typeof(rem),typeof(mod)}, ::Val{2}, y, a, b) = round((y - a) / b)

partial(::typeof(abs), ::Val{1}, y, x) = signbit(x) ? -1 : 1
partial(::typeof(abs2), ::Val{1}, y, x) = 2x
partial(::typeof(copysign), ::Val{i}, y, x, sign) where {i} = i == 2 ? nothing : signbit(x) == signbit(sign) ? 1 : -1
partial(::typeof(flipsign), ::Val{i}, y, x, sign) where {i} = i == 2 ? nothing : signbit(sign) ? -1 : 1
partial(::Union{typeof(min),typeof(max)}, ::Val{i}, y, a, b) where {i} = (i == 1) == (y == a)

partial(::typeof(^), ::Val{1}, y, x, p) = iszero(p) ? zero(y) : p * x^(p - one(p))
partial(::typeof(^), ::Val{2}, y, x, p) = iszero(y) ? zero(y) : x < 0 ? oftype(y, NaN) : y * log(x)
partial(::typeof(sqrt), ::Val{1}, y, x) = one(y) / 2y
partial(::typeof(cbrt), ::Val{1}, y, x) = one(y) / (3y * y)
partial(::typeof(hypot), ::Val{i}, y, a, b) where {i} = iszero(y) ? zero(y) : (i == 1 ? a : b) / y
partial(::typeof(exp), ::Val{1}, y, x) = y
partial(::typeof(exp2), ::Val{1}, y, x) = y * log(2)
partial(::typeof(exp10), ::Val{1}, y, x) = y * log(10)
partial(::typeof(expm1), ::Val{1}, y, x) = exp(x)
partial(::typeof(log), ::Val{1}, y, x) = 1 / x
partial(::typeof(log2), ::Val{1}, y, x) = 1 / (x * log(2))
partial(::typeof(log10), ::Val{1}, y, x) = 1 / (x * log(10))
partial(::typeof(log1p), ::Val{1}, y, x) = 1 / (1 + x)

partial(::typeof(sin), ::Val{1}, y, x) = cos(x)
partial(::typeof(cos), ::Val{1}, y, x) = -sin(x)
partial(::typeof(tan), ::Val{1}, y, x) = 1 + y * y
partial(::typeof(asin), ::Val{1}, y, x) = 1 / sqrt(1 - x * x)
partial(::typeof(acos), ::Val{1}, y, x) = -1 / sqrt(1 - x * x)
partial(::typeof(atan), ::Val{1}, y, x) = 1 / (1 + x * x)
partial(::typeof(atan), ::Val{i}, y, a, b) where {i} = (i == 1 ? b : -a) / (a * a + b * b)
partial(::typeof(sinh), ::Val{1}, y, x) = cosh(x)
partial(::typeof(cosh), ::Val{1}, y, x) = sinh(x)
partial(::typeof(tanh), ::Val{1}, y, x) = 1 - y * y
partial(::typeof(asinh), ::Val{1}, y, x) = 1 / sqrt(x * x + 1)
partial(::typeof(acosh), ::Val{1}, y, x) = 1 / sqrt(x * x - 1)
partial(::typeof(atanh), ::Val{1}, y, x) = 1 / (1 - x * x)

# What `sind`, `cospi` and their like come down to.
function partial(::typeof(turned_sine), ::Val{1}, y, x, quarters, quarter, unit, unit_remainder)
    return unit * turned_sine(x, quarters + 1, quarter, unit, unit_remainder)
end
