# Folds, and the reductions made of them. An operation is a function, or one of the markers below, whose work
# overlays see only where it is arithmetic.

export reduce, foldl, foldr, mapreduce, mapfoldl, mapfoldr, sum, prod, maximum, minimum, extrema, count, any, all

struct NoInit end
struct Adding end
struct Multiplying end
struct Largest end
struct Smallest end
struct Bounding end
struct Counting end

struct Flipped{F}
    op::F
end

combined(op, a, b) = op(a, b)
combined(::Adding, a, b) = (term = widened_integer(b); @shown a + term)
combined(::Multiplying, a, b) = (factor = widened_integer(b); @shown a * factor)
combined(::Largest, a, b) = max(a, b)
combined(::Smallest, a, b) = min(a, b)
combined(::Bounding, bounds, x) = (min(bounds[1], x), max(bounds[2], x))
combined(::Counting, n, verdict) = n + (verdict::Bool)
combined(flipped::Flipped, a, b) = flipped.op(b, a)

widened_integer(x) = x
widened_integer(x::Union{Int8,Int16,Int32}) = Int(x)
widened_integer(x::Union{UInt8,UInt16,UInt32}) = UInt(x)

# The result for a single item.
sole_result(op, x) = x
sole_result(::Adding, x) = x isa Bool ? Int(x) : widened_integer(x)
sole_result(::Multiplying, x) = x isa AbstractChar ? string(x) : widened_integer(x)
sole_result(::typeof(+), x::Bool) = Int(x)
sole_result(::typeof(*), x::AbstractChar) = string(x)
sole_result(::Bounding, x) = (x, x)

# The result for no items of type `T`.
neutral_element(op, ::Type) = no_neutral_element()
neutral_element(op::Union{Adding,typeof(+)}, ::Type{T}) where {T} = sole_result(op, zero(T))
neutral_element(op::Union{Multiplying,typeof(*)}, ::Type{T}) where {T} =
    T <: AbstractChar ? "" : sole_result(op, one(T))
neutral_element(::typeof(&), ::Type{Bool}) = true
neutral_element(::typeof(|), ::Type{Bool}) = false
neutral_element(flipped::Flipped, T::Type) = neutral_element(flipped.op, T)

no_neutral_element() =
    throw(ArgumentError("reducing over an empty collection is not allowed; consider supplying `init` to the reducer"))

empty_result(f, op, itr) = no_neutral_element()
empty_result(f::Union{typeof(abs),typeof(abs2)}, op, itr) =
    op isa Largest || op === max ? f(zero(eltype(itr))) : f(empty_result(Unchanged(), op, itr))

function empty_result(::Union{Unchanged,typeof(identity)}, op, itr)
    itr isa Tuple{} && op isa Multiplying && return 1
    itr isa Generator && return passes_items_on(itr) ? empty_result(Unchanged(), op, itr.iter) : no_neutral_element()
    known = IteratorEltype(itr) isa HasEltype && eltype(itr) !== Union{}
    return known ? neutral_element(op, eltype(itr)) : no_neutral_element()
end

passes_items_on(g::Generator) = g.f isa Unchanged || g.f === identity

function fold_items(f, op, itr, init)
    total = init
    for x in itr
        total = combined(op, total, applied(f, x))
    end
    return total
end

function fold_items(f, op, itr, ::NoInit)
    next = iterate(itr)
    next === nothing && return empty_result(f, op, itr)
    total = sole_result(op, applied(f, next[1]))
    next = iterate(itr, next[2])
    while next !== nothing
        total = combined(op, total, applied(f, next[1]))
        next = iterate(itr, next[2])
    end
    return total
end

# A loop for each part is far quicker than stepping through the whole.
function fold_items(f, op, flat::Flatten, init)
    total = init
    for part in flat.parts
        total = fold_items(f, op, part, total)
    end
    return total
end

function fold_items(f, op, flat::Flatten, ::NoInit)
    next = iterate(flat)
    next === nothing && return empty_result(f, op, flat)
    outer, part, inner = next[2]
    total = fold_items(f, op, Rest(part, inner), sole_result(op, applied(f, next[1])))
    return fold_items(f, op, Flatten(Rest(flat.parts, outer)), total)
end

reduce_items(f, op, itr, init, ::Colon) = fold_items(f, op, itr, init)
reduce_items(f, op, itr, init, dims) = reduce_along(f, op, itr, init, dims)

# Adding in halves keeps the rounding error of a long sum small.
const LONGEST_PLAIN_SUM = 1024

function reduce_items(f, op::Union{Adding,typeof(+)}, a::AbstractArray, init::NoInit, ::Colon)
    isempty(a) && return empty_result(f, op, a)
    a isa DenseView && return sum_in_halves(f, op, a.parent, items_before(a) + 1, items_before(a) + length(a))
    return is_linear(a) ? sum_in_halves(f, op, a, 1, Int(length(a))) : fold_items(f, op, a, init)
end

# Adding one string at a time would copy the text so far each time.
function reduce_items(f::Unchanged, op::Union{Multiplying,typeof(*)}, a::Array{<:Union{Utf8,Char}}, init::NoInit, ::Colon)
    return length(a) < 2 || is_observed(*) ? fold_items(f, op, a, init) : join(a)
end

# Four searches at once keep the processor busy, and the order doesn't change what they find.
function reduce_items(f::PlainTransform, op::Union{Largest,Smallest}, a::Array{T}, init::NoInit,
    ::Colon) where {T<:IEEEFloat}
    quarter = length(a) >> 2
    quarter > 4 && isconcretetype(T) && !is_observed(op isa Largest ? max : min) || return fold_items(f, op, a, init)
    w = x = y = z = applied(f, a[1])
    for i in 1:quarter
        w, x = combined(op, w, applied(f, a[i])), combined(op, x, applied(f, a[i+quarter]))
        y, z = combined(op, y, applied(f, a[i+2quarter])), combined(op, z, applied(f, a[i+3quarter]))
    end
    return fold_items(f, op, Rest(a, 4quarter + 1), combined(op, combined(op, w, x), combined(op, y, z)))
end

function sum_in_halves(f, op, a::AbstractArray, from::Int, to::Int)
    if to - from >= LONGEST_PLAIN_SUM
        middle = (from + to) >>> 1
        return combined(op, sum_in_halves(f, op, a, from, middle), sum_in_halves(f, op, a, middle + 1, to))
    end
    total = sole_result(op, applied(f, a[from]))
    if f isa PlainTransform && a isa Array{<:IEEEFloat} && to - from > SUM_LANES
        rounds = div(to - from - 1, SUM_LANES)
        total = sum_in_lanes(f, op, a, combined(op, total, applied(f, a[from+1])), from + 2, rounds)
        from += 1 + rounds * SUM_LANES
    end
    for i in from+1:to
        total = combined(op, total, applied(f, a[i]))
    end
    return total
end

# Independent sums keep the processor busy. They are grouped as Julia groups them on 512-bit vectors.
const SUM_LANES = 32

# These have no effects, and keep the type of a number, so they may be called in any order.
const PlainTransform = Union{Unchanged,typeof(identity),typeof(abs),typeof(abs2)}

function sum_in_lanes(f, op, a::Array, start, from::Int, rounds::Int)
    f isa Unchanged && rounds > 1 && !is_observed(+) && return array_sum_in_lanes(a, start, from, rounds)
    lanes_from(at::Int) = eight_lanes(f, op, a, applied(f, a[at]), at, rounds)
    leading = eight_lanes(f, op, a, combined(op, start, applied(f, a[from])), from, rounds)
    even = combined(op, leading, lanes_from(from + 2))
    return combined(op, even, combined(op, lanes_from(from + 1), lanes_from(from + 3)))
end

eight_lanes(f, op, a::Array, start, at::Int, rounds::Int) =
    combined(op, four_lanes(f, op, a, start, at, rounds), four_lanes(f, op, a, applied(f, a[at+4]), at + 4, rounds))

function four_lanes(f, op, a::Array, w, at::Int, rounds::Int)
    x, y, z = applied(f, a[at+8]), applied(f, a[at+16]), applied(f, a[at+24])
    for _ in 2:rounds
        at += SUM_LANES
        w, x = combined(op, w, applied(f, a[at])), combined(op, x, applied(f, a[at+8]))
        y, z = combined(op, y, applied(f, a[at+16])), combined(op, z, applied(f, a[at+24]))
    end
    return combined(op, combined(op, combined(op, w, x), y), z)
end

"""
Combines the items with `op` from the left, starting with `init` if it is given.

Example:

    foldl(-, [10, 2, 3])  # => 5
"""
foldl(op, itr; init = NoInit()) = fold_items(Unchanged(), op, itr, init)

"""
Combines the items with `op` from the right, starting with `init` if it is given.

Example:

    foldr(-, [10, 2, 3])  # => 11
"""
foldr(op, itr; init = NoInit()) = fold_items(Unchanged(), Flipped(op), backwards(itr), init)

"Like `foldl`, on the results of `f`."
mapfoldl(f, op, itr; init = NoInit()) = fold_items(f, op, itr, init)

"Like `foldr`, on the results of `f`."
mapfoldr(f, op, itr; init = NoInit()) = fold_items(f, Flipped(op), backwards(itr), init)

backwards(itr) = reverse!(vec(collect(itr)))
backwards(t::Tuple) = reverse(t)
backwards(g::Generator) = Generator(g.f, backwards(g.iter))

"""
Combines the items with the associative operation `op`, or those along the dimensions `dims` of an array.

Example:

    reduce(*, 1:4)  # => 24
    reduce(+, Int[]; init = 0)  # => 0
"""
reduce(op, itr; init = NoInit(), dims = :) = reduce_items(Unchanged(), op, itr, init, dims)

"""
Like `reduce`, on the results of `f`.

Example:

    mapreduce(abs2, +, 1:3)  # => 14
"""
mapreduce(f, op, itr; init = NoInit(), dims = :) = reduce_items(f, op, itr, init, dims)
mapreduce(f, op, a, b, others...; kw...) = reduce(op, map(f, a, b, others...); kw...)

"""
The sum of the items, or of the results of `f`. Small integers are widened.

Example:

    sum([1, 2, 3])  # => 6
    sum(abs2, 1:3)  # => 14
    sum([1 2; 3 4]; dims = 1)  # => [4 6]
"""
sum(itr; init = NoInit(), dims = :) = reduce_items(Unchanged(), Adding(), itr, init, dims)
sum(f, itr; init = NoInit(), dims = :) = reduce_items(f, Adding(), itr, init, dims)

"""
The product of the items, or of the results of `f`. Small integers are widened.

Example:

    prod([2, 3, 4])  # => 24
"""
prod(itr; init = NoInit(), dims = :) = reduce_items(Unchanged(), Multiplying(), itr, init, dims)
prod(f, itr; init = NoInit(), dims = :) = reduce_items(f, Multiplying(), itr, init, dims)

"""
The largest item, or the largest result of `f`.

Example:

    maximum([3, 9, 2])  # => 9
    maximum(length, ["a", "abc"])  # => 3
"""
maximum(itr; init = NoInit(), dims = :) = reduce_items(Unchanged(), Largest(), itr, init, dims)
maximum(f, itr; init = NoInit(), dims = :) = reduce_items(f, Largest(), itr, init, dims)

"""
The smallest item, or the smallest result of `f`.

Example:

    minimum([3, 9, 2])  # => 2
"""
minimum(itr; init = NoInit(), dims = :) = reduce_items(Unchanged(), Smallest(), itr, init, dims)
minimum(f, itr; init = NoInit(), dims = :) = reduce_items(f, Smallest(), itr, init, dims)

"""
The minimum and the maximum, found in one pass.

Example:

    extrema([3, 9, 2])  # => (2, 9)
"""
extrema(itr; init = NoInit(), dims = :) = reduce_items(Unchanged(), Bounding(), itr, init, dims)
extrema(f, itr; init = NoInit(), dims = :) = reduce_items(f, Bounding(), itr, init, dims)

"""
How many items are true, or make `f` true.

Example:

    count(iseven, 1:5)  # => 2
"""
count(itr; init = 0, dims = :) = reduce_items(Unchanged(), Counting(), itr, init, dims)
count(f, itr; init = 0, dims = :) = reduce_items(f, Counting(), itr, init, dims)

"""
Whether some item is true, or makes `f` true. Stops at the first that does.

Example:

    any(iseven, [1, 3])  # => false
"""
any(itr; dims = :) = search_verdict(Unchanged(), itr, true, dims)
any(f, itr; dims = :) = search_verdict(f, itr, true, dims)

"""
Whether every item is true, or makes `f` true. Stops at the first that doesn't.

Example:

    all(isodd, [1, 3, 5])  # => true
"""
all(itr; dims = :) = search_verdict(Unchanged(), itr, false, dims)
all(f, itr; dims = :) = search_verdict(f, itr, false, dims)

search_verdict(f, itr, decisive::Bool, dims) = reduce_along(f, decisive ? (|) : (&), itr, !decisive, dims)

function search_verdict(f, itr, decisive::Bool, ::Colon)
    undecided = !decisive
    for x in itr
        verdict = applied(f, x)
        if verdict isa Missing
            undecided = verdict
        elseif passes(verdict) == decisive
            return decisive
        end
    end
    return undecided
end

"The addition of `sum`, which widens small integers."
add_sum(a, b) = combined(Adding(), widened_integer(a), b)

"The multiplication of `prod`, which widens small integers."
mul_prod(a, b) = combined(Multiplying(), widened_integer(a), b)
