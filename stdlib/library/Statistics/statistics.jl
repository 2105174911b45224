# Averages, spread, quantiles and correlation.

export mean, mean!, median, median!, middle, var, varm, std, stdm, quantile, quantile!, cov, cor

"`mean([f,] items; dims)` is the average of the items, or of the results of `f`."
mean(items; dims = :) = mean_of(Unchanged(), items, dims)
mean(f, items; dims = :) = mean_of(f, items, dims)

"Stores the means of `a` along the dimensions in which `dest` has length 1."
mean!(dest::AbstractArray, a::AbstractArray) = copyto!(dest, mean(a; dims = flat_dimensions(dest, a)))

# Dividing by one turns integers into floats before their sum can overflow.
struct Fractional{F}
    f::F
end

Base.applied(fractional::Fractional, x) = as_fraction(applied(fractional.f, x))

as_fraction(x) = x isa Integer && !(x isa BigInt) ? x / 1 : x

function mean_of(f, a::AbstractArray, dims)
    isempty(a) && return (f isa Unchanged ? sum(a; dims) : sum(f, a; dims)) / 0
    total = reduce_items(f isa Unchanged && eltype(a) <: AbstractFloat ? f : Fractional(f), Adding(), a, NoInit(), dims)
    n = reduced_count(a, total, dims)
    return @shown total / n
end

# The sum of a range may overflow where its mean does not.
mean_of(::Unchanged, r::AbstractRange{<:Real}, ::Colon) = isempty(r) ? sum(r) / 0 : middle(first(r), last(r))

# How many elements of `a` went into each result of a reduction.
reduced_count(a::AbstractArray, result, dims) = dims isa Colon ? length(a) : div(length(a), length(result))

function mean_of(f, items, dims)
    dims isa Colon || throw(ArgumentError("`dims` needs an array"))
    next = iterate(items)
    next === nothing && return empty_result(f, Adding(), items) / 0
    total, n = as_fraction(applied(f, next[1])), 1
    for x in Rest(items, next[2])
        total = combined(Adding(), total, applied(f, x))
        n += 1
    end
    return @shown total / n
end

"""
`var(items; corrected = true, mean, dims)` is the variance. Corrected, it divides by one less than the number of items.
"""
var(items; corrected::Bool = true, mean = nothing, dims = :) = variance(as_array(items), corrected, mean, dims)

as_array(items) = items isa AbstractArray ? items : collect(items)

function variance(a::AbstractArray, corrected::Bool, given_mean, dims)
    given_mean isa Tuple && throw(ArgumentError("invalid value of `mean`: $given_mean"))
    isempty(a) && dims isa Colon && return abs(abs2(zero(eltype(a))) / 0)
    dims isa Colon || given_mean === nothing || check_mean_size(a, given_mean, dims)
    isempty(a) && return abs2.(sum(a; dims)) / 0
    if a isa AbstractRange{<:Real} && length(a) > 1 && corrected && given_mean === nothing && dims isa Colon
        return abs2(step(a) / 1) * length(a) * (length(a) + 1) / 12
    end
    center = given_mean === nothing ? mean(a; dims) : shaped_mean(given_mean, a, dims)
    squares = eltype(a) <: AbstractArray && dims isa Colon ? sum(x -> abs2.(x - center), a) : sum(abs2.(a .- center); dims)
    n = reduced_count(a, squares, dims) - corrected
    return @shown squares / n
end

# Surplus dimensions of length 1 in a mean must not show in the result.
shaped_mean(center, a::AbstractArray, dims) =
    dims isa Colon || !(center isa AbstractArray) ? center : reshape(center, reduced_size(size(a), dims))

function check_mean_size(a::AbstractArray, center, dims)
    for d in 1:max(ndims(a), ndims(center))
        expected = d in dims ? 1 : size(a, d)
        size(center, d) == expected ||
            throw(DimensionMismatch("dimension $d of `mean` should have length $expected, but has $(size(center, d))"))
    end
end

"The variance about a known mean."
varm(items, mean; kw...) = var(items; mean, kw...)

"The standard deviation, which is the square root of `var`. It takes the same keywords."
std(items; kw...) = sqrt.(var(items; kw...))

"The standard deviation about a known mean."
stdm(items, mean; kw...) = std(items; mean, kw...)

"The number halfway between two, or between the extremes of an array."
middle(x::Number) = (x + zero(x)) / 1
middle(x::Number, y::Number) = @shown x / 2 + y / 2
middle(a::AbstractArray) = middle(extrema(a)...)

"`median(items; dims)` is the middle item in sorted order, or halfway between the two middle ones."
median(items; dims = :) = dims isa Colon ? median!(vec(collect(items))) : mapslices(median!, items; dims)
median(r::AbstractRange{<:Real}; dims = :) = mean(r; dims)
median(f::Function, items) = median(Generator(f, items))

"Like `median`, but may reorder the array."
function median!(a::AbstractArray)
    isempty(a) && throw(ArgumentError("median of an empty array is undefined, $(repr(a))"))
    v = sort!(vec(a))
    has_no_order(v[end]) && return v[end]
    half = (length(v) + 1) >> 1
    return isodd(length(v)) ? middle(v[half]) : middle(v[half], v[half+1])
end

"""
    quantile(items, p; sorted = false, alpha = 1, beta = alpha)

The value below which the share `p` of the items lies, interpolating between neighbours. `p` may be a collection.
"""
quantile(items, p; kw...) = quantile!(collect(items), p; kw...)

"Like `quantile`, but may reorder the array."
function quantile!(a::AbstractArray, p; sorted::Bool = false, alpha::Real = 1.0, beta::Real = alpha)
    v = vec(a)
    isempty(v) && throw(ArgumentError("empty data vector"))
    sorted || sort!(v)
    is_unordered = sorted ? any(has_no_order, v) : has_no_order(v[end])
    is_unordered && throw(ArgumentError("quantiles are undefined in presence of NaNs or missing values"))
    return map(share -> sorted_quantile(v, share, alpha, beta), p)
end

quantile!(dest::AbstractArray, a::AbstractArray, p::AbstractArray; kw...) = copy!(dest, quantile!(a, p; kw...))

function sorted_quantile(v::AbstractVector, p::Real, alpha::Real, beta::Real)
    0 <= p <= 1 || throw(ArgumentError("input probability out of [0,1] range"))
    n = length(v)
    offset = oftype(p, alpha + p * (1 - alpha - beta))
    position = p isa AbstractFloat ? fma(n, p, offset) : n * p + offset
    below = clamp(trunc(Int, position), 1, max(n - 1, 1))
    share, low, high = clamp(position - below, 0, 1), v[below], v[min(below + 1, n)]
    # The difference of integers that lie far apart may overflow. Of dates, only the difference can be scaled.
    is_close = !(low isa Number) || (isfinite(low) && isfinite(high) && float(low) ≈ float(high))
    return is_close ? low + share * (high - low) : (1 - share) * low + share * high
end

"`cov(x, y = x; corrected = true, dims = 1)` is the covariance of two vectors, or of each two columns of matrices."
cov(x::AbstractVector; corrected::Bool = true) = isempty(x) ? covariance(x, x, corrected) : var(x; corrected)
cov(x::AbstractVector{<:AbstractVector}; corrected::Bool = true) = cov(x, x; corrected)
cov(x::AbstractVector, y::AbstractVector; corrected::Bool = true) = covariance(nonempty(x), y, corrected)
cov(x::AbstractMatrix; kw...) = cov(x, x; kw...)
function cov(x::AbstractVecOrMat, y::AbstractVecOrMat; corrected::Bool = true, dims::Integer = 1)
    a = centered_columns(x, dims)
    b = y === x ? a : centered_columns(y, dims)
    return co_moments(a, b) / (size(a, 1) - corrected)
end

# With fewer variables, a product of matrices would add from first to last, which loses digits over many observations.
const FEWEST_VARIABLES_FOR_PRODUCT = 8

function co_moments(a::AbstractMatrix, b::AbstractMatrix)
    check_observations(size(a, 1), size(b, 1))
    min(size(a, 2), size(b, 2)) >= FEWEST_VARIABLES_FOR_PRODUCT && return permutedims(a) * conj(b)
    return [sum(x .* conj.(y)) for x in eachcol(a), y in eachcol(b)]
end

check_observations(m::Int, n::Int) = m == n || throw(DimensionMismatch("inconsistent lengths: $m and $n"))

# The variables as columns, each less its mean.
function centered_columns(a::AbstractVecOrMat, dims::Integer)
    dims in (1, 2) || throw(ArgumentError("`dims` must be 1 or 2, not $dims"))
    columns = a isa AbstractVector ? reshape(a, :, 1) : dims == 1 ? a : permutedims(a)
    return columns .- mean(columns; dims = 1)
end

covariance(x::AbstractVector, y::AbstractVector, corrected::Bool) = co_moment(x, y) / (length(x) - corrected)

nonempty(x::AbstractVector) = isempty(x) ? throw(ArgumentError("the vectors must not be empty")) : x

"`cor(x, y = x; dims = 1)` is Pearson's correlation of two vectors, or of each two columns of matrices."
cor(x::AbstractVector) = eltype(x) === Missing ? missing : one(float(nonmissingtype(eltype(x))))
function cor(x::AbstractMatrix; dims::Integer = 1)
    columns = centered_columns(x, dims)
    moments = co_moments(columns, columns)
    return [i == j ? cor(view(columns, :, i)) : correlation(moments[i, j], real(moments[i, i]), real(moments[j, j]))
            for i in axes(moments, 1), j in axes(moments, 2)]
end
function cor(x::AbstractVecOrMat, y::AbstractVecOrMat; dims::Integer = 1)
    a, b = centered_columns(x, dims), centered_columns(y, dims)
    return correlation.(co_moments(a, b), sum.(abs2, eachcol(a)), permutedims(sum.(abs2, eachcol(b))))
end
cor(x::AbstractVector, y::AbstractVector) = correlation(nonempty(x), y)

correlation(x::AbstractVector, y::AbstractVector) =
    correlation(co_moment(x, y), real(co_moment(x, x)), real(co_moment(y, y)))

function correlation(xy, xx, yy)
    # Scaling by the larger moment avoids overflow, and gives exactly 1 for equal vectors.
    r = xy / max(xx, yy) / sqrt(min(xx, yy) / max(xx, yy))
    return r isa Real ? clamp(r, -1, 1) : r
end

function co_moment(x::AbstractVector, y::AbstractVector)
    check_observations(length(x), length(y))
    eltype(x) <: AbstractVector && return sum((x .- Ref(mean(x))) .* adjoint.(y .- Ref(mean(y))))
    return sum((x .- mean(x)) .* conj.(y .- mean(y)))
end
