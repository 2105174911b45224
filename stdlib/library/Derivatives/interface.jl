# The functions that users call. A gradient is compiled if the code allows that, and is otherwise recorded on a tape.

using Overlays

export derivative, gradient, withgradient, pullback, jacobian, hessian, ignore_derivatives, why_tape

"""
`derivative(f, x)` is the derivative of `f` at the number `x`, by forward mode. `f` returns a number, or an array or
a tuple of them. Calls may nest.
"""
derivative(f, x::Real) = forward_pass(f, float(x), nesting())

"""
`gradient(f, args...)` is the gradient of `f`, which returns a real number, by reverse mode.
It is a tuple with an entry for each argument, in the shape of that argument.
The entry for a struct is a named tuple, and that for a value without floats is `nothing`.
"""
function gradient(f, args...)
    y, slopes = value_and_gradient(f, args)
    y isa Real || not_a_loss(y)
    return slopes
end

"""
`withgradient(f, args...)` is `(val = f(args...), grad = gradient(f, args...))`, from one call of `f`.
If `f` returns a tuple or a named tuple, the gradient is that of its first item.
"""
function withgradient(f, args...)
    y, slopes = value_and_gradient(f, args)
    loss(y) isa Real || not_a_loss(y)
    return (val = y, grad = slopes)
end

loss(y) = y isa Union{Tuple,NamedTuple} && nfields(y) > 0 ? getfield(y, 1) : y

not_a_loss(y) = throw(ArgumentError("`gradient` needs a real number as the result, not a $(typeof(y))"))

@generated function holds_software_floats(::Type{T}) where {T}
    return any(S -> S === Float16 || S === BigFloat, reachable_types((T,)))
end

# These floats carry no derivative, and so would pass for constants.
function check_float_types(args::Tuple)
    gradient_type(args) === Any && holds_software_floats(typeof(args)) || return nothing
    throw(ArgumentError("cannot differentiate with respect to a Float16 or a BigFloat"))
end

function value_and_gradient(f, args::Tuple)
    check_float_types(args)
    y, slopes = on_copies(args) do copies
        is_overlaid() ? taped_gradient(f, copies) : compiled_gradient(f, copies)
    end
    return y, slopes::gradient_type(args)
end

# This lets inference know the result for the usual arguments.
gradient_type(x) = Any
gradient_type(x::Union{IEEEFloat,Array{<:IEEEFloat}}) = typeof(x)
gradient_type(xs::Tuple) = isempty(xs) || !all(x -> x isa Union{IEEEFloat,Array{<:IEEEFloat}}, xs) ? Any : typeof(xs)

"""
`y, back = pullback(f, args...)` makes the call. `back(dy)` is the gradient of `dot(dy, f(args...))`.
It takes a value in the shape of `y`, and may be called again.
"""
function pullback(f, args...)
    check_float_types(args)
    recording = on_copies(copies -> record_pass(f, copies, nesting()), args)
    return recording.value, dy -> pull_back(recording, dy)
end

"""
`jacobian(f, args...)` is a tuple with the Jacobian of `f` for each argument.
It has a row for each element of the result, and a column for each element of an array. That for a number is a vector.
"""
function jacobian(f, args...)
    y, back = pullback(f, args...)
    y isa Union{Real,AbstractArray{<:Real}} ||
        throw(ArgumentError("`jacobian` needs a real number or an array of them as the result, not a $(typeof(y))"))
    matrices = map(x -> blank_jacobian(length(y), x), args)
    for row in 1:length(y)
        seed = y isa Real ? 1.0 : setindex!(zeros(size(y)), 1.0, row)
        foreach((matrix, slopes) -> matrix === nothing || (matrix[row, :] .= vec_of(slopes)), matrices, back(seed))
    end
    return matrices
end

blank_jacobian(rows::Int, x::AbstractFloat) = zeros(typeof(x), rows)
blank_jacobian(rows::Int, x::AbstractArray{<:AbstractFloat}) = zeros(eltype(x), rows, length(x))

function blank_jacobian(::Int, x)
    reaches_float(x) && throw(ArgumentError("`jacobian` takes floats alone or in an array, not in a $(typeof(x))"))
    return nothing
end

vec_of(x) = x isa Number ? x : vec(x)

"`hessian(f, x)` is the matrix of the second derivatives of `f` at an array, or the second derivative at a number."
hessian(f, x::Real) = derivative(t -> derivative(f, t), x)

function hessian(f, x::AbstractArray{<:Real})
    point = Array{float(eltype(x))}(x)
    matrix = zeros(eltype(point), length(point), length(point))
    for i in eachindex(point)
        matrix[:, i] = derivative(t -> vec(gradient(f, setindex!(copy(point), t, i))[1]), point[i])
    end
    return matrix
end

"""
`ignore_derivatives(x)` is `x` as a constant. An array in it is a copy.
`ignore_derivatives(f)` calls `f()` without differentiating it.
"""
ignore_derivatives(x) = detached(x)
ignore_derivatives(f::Function) = detached(@without f())

detached(x) = @without snapshot(x)
rrule(::typeof(detached), x) = detached(x), _ -> (nothing, nothing)

"`why_tape(f, args...)` says why `gradient(f, args...)` is recorded on a tape. It is `nothing` if that is compiled."
why_tape(f, args...) = derivation_for(f, args).obstacle
