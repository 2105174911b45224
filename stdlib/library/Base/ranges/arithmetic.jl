# Arithmetic on whole ranges, which gives ranges again.

shifted(r::AbstractUnitRange, x::Integer) = first(r)+x:last(r)+x
shifted(r::OrdinalRange, x::Real) = range_from(first(r) + x, step(r), length(r))
shifted(r::OrdinalRange, z::Complex) = StepRangeLen(first(r) + z, step(r), length(r))
shifted(r::LinRange, x::Number) = LinRange(r.start + x, r.stop + x, r.len)
shifted(r::StepRangeLen{T}, x::Number) where {T} =
    StepRangeLen{typeof(zero(T) + x)}(r.ref + x, r.step, r.len, r.offset)

scaled(r::OrdinalRange, x::AbstractFloat) = range_from(first(r) * x, step(r) * x, length(r))
scaled(r::OrdinalRange, x::Real) = StepRangeLen(first(r) * x, step(r) * x, length(r))
scaled(r::LinRange, x::Real) = LinRange(r.start * x, r.stop * x, r.len)
scaled(r::StepRangeLen{T}, x::Real) where {T} =
    StepRangeLen{typeof(zero(T) * x)}(r.ref * x, r.step * x, r.len, r.offset)

divided(r::OrdinalRange, x::Real) = range_from(first(r) / x, step(r) / x, length(r))
divided(r::LinRange, x::Real) = LinRange(r.start / x, r.stop / x, r.len)
divided(r::StepRangeLen{T}, x::Real) where {T} =
    StepRangeLen{typeof(zero(T) / x)}(r.ref / x, r.step / x, r.len, r.offset)

const RealRange = AbstractRange{<:Real}

-(r::OrdinalRange{<:Real}) = range_from(-first(r), -step(r), length(r))
-(r::LinRange) = LinRange{typeof(-r.start)}(-r.start, -r.stop, r.len)
-(r::StepRangeLen{<:Real}) = scaled(r, -1)
+(a::RealRange, b::RealRange) = combined_ranges(+, a, b)
-(a::RealRange, b::RealRange) = combined_ranges(-, a, b)

function combined_ranges(op::Union{typeof(+),typeof(-)}, a::RealRange, b::RealRange)
    n, start = common_size(a, b)[1], op(first(a), first(b))
    (a isa LinRange || b isa LinRange) && return LinRange{typeof(start)}(start, op(last(a), last(b)), n)
    start isa IEEEFloat || return StepRangeLen(start, op(step(a), step(b)), n)
    offset = (reference_index(a) + reference_index(b)) >> 1
    ref = op(extended_at(a, offset), extended_at(b, offset))
    return float_range(typeof(start), ref, op(extended_step(a), extended_step(b)), n, offset)
end

extended_at(r::AbstractRange, i::Int) = extended(r isa StepRangeLen ? reference_at(r, i) : first(r) + (i - 1) * step(r))
extended_step(r::AbstractRange) = extended(reference_and_step(r)[2])

broadcasted(::DefaultVectorStyle, ::typeof(+), r::RealRange, x::Union{Real,Complex}) = shifted(r, x)
broadcasted(::DefaultVectorStyle, ::typeof(+), x::Union{Real,Complex}, r::RealRange) = shifted(r, x)
broadcasted(::DefaultVectorStyle, ::typeof(big), r::AbstractUnitRange{<:Integer}) = big(first(r)):big(last(r))
broadcasted(::DefaultVectorStyle, ::typeof(-), r::RealRange) = -r
broadcasted(::DefaultVectorStyle, ::typeof(-), r::RealRange, x::Union{Signed,AbstractFloat}) = shifted(r, -x)
broadcasted(::DefaultVectorStyle, ::typeof(-), x::Real, r::RealRange) = shifted(-r, x)
broadcasted(::DefaultVectorStyle, ::typeof(*), r::RealRange, x::Real) = scaled(r, x)
broadcasted(::DefaultVectorStyle, ::typeof(*), x::Real, r::RealRange) = scaled(r, x)
broadcasted(::DefaultVectorStyle, ::typeof(/), r::RealRange, x::Real) = divided(r, x)
broadcasted(::DefaultVectorStyle, ::typeof(+), a::RealRange, b::RealRange) = length(a) == length(b) ? a + b : Broadcasted(+, (a, b))
broadcasted(::DefaultVectorStyle, ::typeof(-), a::RealRange, b::RealRange) = length(a) == length(b) ? a - b : Broadcasted(-, (a, b))
broadcasted(::DefaultVectorStyle, ::typeof(+), r::StepRange{<:AbstractChar}, n::Integer) = first(r)+n:step(r):last(r)+n
