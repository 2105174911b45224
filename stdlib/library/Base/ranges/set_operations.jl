# Set operations on ranges, which take no longer for a longer range.

const IntegerRange = OrdinalRange{<:Integer}
const IntegerSpan = AbstractUnitRange{<:Integer}

intersect(a::IntegerSpan, b::IntegerSpan) = max(first(a), first(b)):min(last(a), last(b))
intersect(a::OneTo, b::OneTo) = OneTo(min(last(a), last(b)))
intersect(n::Integer, r::IntegerSpan) = n < first(r) ? (first(r):n) : n > last(r) ? (n:last(r)) : (n:n)
intersect(r::IntegerSpan, n::Integer) = intersect(n, r)

function intersect(a::IntegerRange, b::IntegerRange)
    is_descending(a) && return reverse(intersect(reverse(a), b))
    T, stride = promote_type(eltype(a), eltype(b)), lcm(step(a), step(b))
    start = least_shared(a, b)
    start === nothing && return empty_range(convert(T, first(a)), stride)
    return StepRange(convert(T, start), stride, convert(T, min(last(a), maximum(b))))
end

# The least value that both ranges hold, or `nothing`. It follows from the Chinese remainder theorem.
function least_shared(a::IntegerRange, b::IntegerRange)
    (isempty(a) || isempty(b)) && return nothing
    Wide = promote_type(eltype(a), eltype(b), typeof(step(a)), typeof(step(b))) === Int ? Int128 : BigInt
    from_a, from_b, step_a, step_b = Wide(minimum(a)), Wide(minimum(b)), abs(Wide(step(a))), abs(Wide(step(b)))
    divisor, factor, _ = gcdx(step_a, step_b)
    iszero(rem(from_b - from_a, divisor)) || return nothing
    period = div(step_b, divisor)
    shared = from_a + step_a * mod(mod(div(from_b - from_a, divisor), period) * factor, period)
    low = max(from_a, from_b)
    least = low + mod(shared - low, step_a * period)
    return least <= maximum(a) && least <= maximum(b) ? least : nothing
end

intersect(v::AbstractVector, r::AbstractRange) = shared_items(v, r)
intersect(r::AbstractRange, v::AbstractVector) = shared_items(v, r)
intersect(a::AbstractRange, b::AbstractRange) = shared_items(a, b)
intersect(a::AbstractRange, b::AbstractRange, c::AbstractRange, others::AbstractRange...) =
    intersect(intersect(a, b), c, others...)

shared_items(v::AbstractVector, r::AbstractRange) = unique!(promote_eltype(v, r)[x for x in v if (x in r) === true])

isdisjoint(a::IntegerRange, b::IntegerRange) = least_shared(a, b) === nothing

issubset(a::IntegerRange, b::IntegerRange) =
    isempty(a) || (first(a) in b && last(a) in b && (first(a) == last(a) || iszero(rem(step(a), step(b)))))

function findall(is_among::Fix2{typeof(in),<:IntegerSpan}, r::IntegerSpan)
    span = is_among.x
    from = first(span) <= first(r) ? 1 : first(span) > last(r) ? length(r) + 1 : Int(first(span) - first(r)) + 1
    to = last(span) >= last(r) ? length(r) : last(span) < first(r) ? 0 : Int(last(span) - first(r)) + 1
    return from:to
end
