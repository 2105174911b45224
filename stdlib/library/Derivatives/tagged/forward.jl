# Forward mode. The tag of a float is its slope.

# Mutable, so that each run has shadows of its own.
mutable struct Forward{N} <: Differentiating{N} end

stored_type(o::Forward, ::Type{T}) where {T<:IEEEFloat} = Tagged{T,key(o),T,T}

function forward_pass(f, x::AbstractFloat, ::Val{N}) where {N}
    x isa IEEEFloat || throw(ArgumentError("cannot differentiate with respect to a $(typeof(x))"))
    o = Forward{N}()
    return slope_of(o, enter_beneath(o, call_with, f, tagged(key(o), x, one(x))))
end

call_with(f, args...) = f(args...)

function slope_of(o::Forward, y)
    value = plain(key(o), y)
    value isa Real && return y isa Tagged{<:Any,key(o)} ? getfield(y, :metadata) : zero(float(value))
    value isa Complex && return Complex(slope_of(o, part_of(o, y, 1)), slope_of(o, part_of(o, y, 2)))
    value isa Union{Tuple,NamedTuple} && return map(item -> slope_of(o, item), spread(o, y))
    value isa Array && return reshape([slope_of(o, part_of(o, y, i)) for i in eachindex(value)], size(value))
    value isa AbstractArray && return slope_of(o, enter_beneath(o, call_with, collect, y))
    throw(ArgumentError("`derivative` needs a real number as the result, or an array or a tuple of them, not a $(typeof(value))"))
end

chain(o::Forward, terms::Tuple{Term,Vararg{Term}}, y) = tagged(key(o), y, convert(typeof(y), total_slope(terms...)))

total_slope(term::Term) = times(term.tag, term.slope)
total_slope(term::Term, others::Term...) = total_slope(term) + total_slope(others...)

# A pullback gives the slope of one float of the result at a time, so a body that can be differentiated is faster.
takes_rrule(::Type{<:Forward}, F::Type, kind::Symbol) = kind === :program || F <: Branching

# The product of tangents with the slopes of their floats, which are the places here.
mutable struct DotProduct
    total::Float64
end

slope_at(::DotProduct, ::Vector{Float64}, ::Int) = 0.0
add_slope!(product::DotProduct, slopes::Vector{Float64}, i::Int, dx::Float64) = product.total += times(slopes[i], dx)

function place_of(o::Forward, x)
    holds_tag(o, x) || return nothing
    return value_of(o, x) isa Array ? Vector{Float64}(vec(slope_of(o, x))) : Float64[slope_of(o, x)]
end

function chain_rrule(o::Forward, f, back, inputs::Tuple, y)
    numbering = Reverse{0}()
    output = layout(numbering, activated(_ -> new_source!(numbering), numbering, snapshot(y)))
    step, seed, done = RuleStep(f, back, inputs, output), zeros(length(numbering.junctions)), 0
    return activated(o, y) do x
        product = DotProduct(0.0)
        done += 1
        seed[done] = 1.0
        pull_back!(product, step, tangent(seed, output))
        seed[done] = 0.0
        oftype(x, product.total)
    end
end
