# Arithmetic on whole ranges, which gives ranges again.

const RealRange = AbstractRange{<:Real}
const RangeOperand = Union{Real,Complex}

# The operation is `+` or `-`.
shifted(op, r::OrdinalRange, x::Integer) =
    r isa AbstractUnitRange ? (op(first(r), x):op(last(r), x)) : (op(first(r), x):step(r):op(last(r), x))
shifted(op, r::OrdinalRange, x::Number) =
    r isa AbstractUnitRange && x isa Real ? range_from(op(first(r), x), length(r)) :
        range_from(op(first(r), x), step(r), length(r))
shifted(op, r::LinRange, x::Number) = LinRange(op(r.start, x), op(r.stop, x), r.len)
shifted(op, r::StepRangeLen{T}, x::Number) where {T} =
    StepRangeLen{typeof(op(zero(T), x))}(op(r.ref, x), r.step, r.len, r.offset)
shifted(op, r::AbstractRange, x::Number) = range_from(op(first(r), x), step(r), length(r))

subtracted_from(x::Number, r::AbstractRange) = shifted(+, -r, x)
subtracted_from(x::Integer, r::IntegerRange) = x-first(r):-signed_step(step(r)):x-last(r)

scaled(r::OrdinalRange, x::AbstractFloat) = range_from(first(r) * x, step(r) * x, length(r))
scaled(r::AbstractRange, x::Number) = StepRangeLen(first(r) * x, step(r) * x, length(r))
scaled(r::LinRange, x::Number) = LinRange(r.start * x, r.stop * x, r.len)
scaled(r::StepRangeLen{T}, x::Real) where {T} =
    StepRangeLen{typeof(zero(T) * x)}(r.ref * x, r.step * x, r.len, r.offset)

divided(r::AbstractRange, x::Number) = range_from(first(r) / x, step(r) / x, length(r))
divided(r::LinRange, x::Number) = LinRange(r.start / x, r.stop / x, r.len)
divided(r::StepRangeLen{T}, x::Real) where {T} =
    StepRangeLen{typeof(zero(T) / x)}(r.ref / x, r.step / x, r.len, r.offset)

-(r::OrdinalRange{<:Real}) = range_from(-first(r), -signed_step(step(r)), length(r))
-(r::LinRange) = LinRange{typeof(-r.start)}(-r.start, -r.stop, r.len)
-(r::StepRangeLen{<:Real}) = scaled(r, -1)
+(a::RealRange, b::RealRange) = combined_ranges(+, a, b)
-(a::RealRange, b::RealRange) = combined_ranges(-, a, b)

function combined_ranges(op::Union{typeof(+),typeof(-)}, a::RealRange, b::RealRange)
    n, start = common_size(a, b)[1], op(first(a), first(b))
    (a isa LinRange || b isa LinRange) && return LinRange{typeof(start)}(start, op(last(a), last(b)), n)
    start isa IEEEFloat || return StepRangeLen(start, op(step(a), step(b)), n)
    return combined_floats(op, StepRangeLen{typeof(start)}(a), StepRangeLen{typeof(start)}(b), n)
end

function combined_floats(op::Union{typeof(+),typeof(-)}, a::StepRangeLen{T}, b::StepRangeLen{T}, n::Int) where {T}
    offset = Int(a.offset + b.offset) >> 1
    ref = op(extended(reference_at(a, offset)), extended(reference_at(b, offset)))
    return float_range(T, ref, op(extended(a.step), extended(b.step)), n, offset)
end

enlarged(r::AbstractUnitRange) = big(first(r)):big(last(r))
enlarged(r::OrdinalRange) = big(first(r)):big(step(r)):big(last(r))
enlarged(r::LinRange) = LinRange(big(r.start), big(r.stop), r.len)
enlarged(r::AbstractRange) = StepRangeLen(big(first(r)), big(step(r)), length(r))

broadcasted(::DefaultVectorStyle, ::typeof(+), r::RealRange) = r
broadcasted(::DefaultVectorStyle, ::typeof(-), r::RealRange) = -r
broadcasted(::DefaultVectorStyle, ::typeof(big), r::RealRange) = enlarged(r)
broadcasted(::DefaultVectorStyle, ::typeof(+), r::RealRange, x::RangeOperand) = shifted(+, r, x)
broadcasted(::DefaultVectorStyle, ::typeof(+), x::RangeOperand, r::RealRange) = shifted(+, r, x)
broadcasted(::DefaultVectorStyle, ::typeof(-), r::RealRange, x::RangeOperand) = shifted(-, r, x)
broadcasted(::DefaultVectorStyle, ::typeof(-), x::RangeOperand, r::RealRange) = subtracted_from(x, r)
broadcasted(::DefaultVectorStyle, ::typeof(*), r::RealRange, x::RangeOperand) = scaled(r, x)
broadcasted(::DefaultVectorStyle, ::typeof(*), x::RangeOperand, r::RealRange) = scaled(r, x)
broadcasted(::DefaultVectorStyle, ::typeof(/), r::RealRange, x::RangeOperand) = divided(r, x)
broadcasted(::DefaultVectorStyle, ::typeof(\), x::RangeOperand, r::RealRange) = divided(r, x)
broadcasted(::DefaultVectorStyle, ::typeof(+), r::StepRange{<:AbstractChar}, n::Integer) = shifted(+, r, n)
broadcasted(::DefaultVectorStyle, ::typeof(+), a::RealRange, b::RealRange) =
    length(a) == length(b) ? a + b : Broadcasted(+, (a, b))
broadcasted(::DefaultVectorStyle, ::typeof(-), a::RealRange, b::RealRange) =
    length(a) == length(b) ? a - b : Broadcasted(-, (a, b))
