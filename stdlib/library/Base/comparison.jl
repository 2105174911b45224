# Equality and order for any values. A type needs only `==` and `isless`, or `<`, to get the rest.

export ==, !=, ≠, ≡, ≢, <, <=, ≤, >, >=, ≥, isequal, isless, cmp, min, max, minmax, clamp, isunordered

"`x == y` says whether two values are equal. Unless their type has a method, that means `x === y`."
==(x, y) = x === y

"`x != y` is `!(x == y)`."
!=(x, y) = !(x == y)

"`x < y` says whether `x` is less than `y`. Unless their type has a method, that means `isless(x, y)`."
<(x, y) = isless(x, y)

"`x <= y` says whether `x` is less than or equal to `y`."
<=(x, y) = (x < y) | (x == y)

"`x > y` is `y < x`."
>(x, y) = y < x

"`x >= y` is `y <= x`."
>=(x, y) = y <= x

"Another name for `!=`."
const ≠ = (!=)
"Another name for `<=`."
const ≤ = (<=)
"Another name for `>=`."
const ≥ = (>=)
"Another name for `===`."
const ≡ = (===)
"Another name for `!==`."
const ≢ = (!==)

"""
`isequal(x, y)` is the equality of keys. It is like `==`, but `NaN` equals itself and `-0.0` differs from `0.0`.

Example:

    isequal(NaN, NaN)  # => true
"""
isequal(x, y) = x == y

"""
`isless(x, y)` is the total order that sorting uses. `NaN` comes after all other numbers.

Example:

    isless(1.0, NaN)  # => true
"""
function isless end

"`isunordered(x)` says whether `x` is `NaN` or `missing`, which `<` doesn't order."
isunordered(x) = x === missing || x isa AbstractFloat && isnan(x)

"""
`cmp(x, y)` is -1, 0 or 1, as `x` comes before, with or after `y`.

Example:

    cmp("a", "b")  # => -1
"""
cmp(x, y) = isless(x, y) ? -1 : isless(y, x) ? 1 : 0
cmp(less, x, y) = less(x, y) ? -1 : less(y, x) ? 1 : 0

"""
`min(xs...)` is the least of its arguments.

Example:

    min(3, 7)  # => 3
"""
min(x, y) = isless(y, x) ? y : x
min(x::Real) = x
min(a, b, c, others...) = fold_arguments(min, min(min(a, b), c), others)

"""
`max(xs...)` is the greatest of its arguments.

Example:

    max(3, 7.5)  # => 7.5
"""
max(x, y) = isless(y, x) ? x : y
max(x::Real) = x
max(a, b, c, others...) = fold_arguments(max, max(max(a, b), c), others)

"`minmax(x, y)` is `(min(x, y), max(x, y))`."
minmax(x, y) = (min(x, y), max(x, y))
minmax(x::Real) = (x, x)

"""
`clamp(x, low, high)` is the value between `low` and `high` that is nearest to `x`.

Example:

    clamp(15, 0, 10)  # => 10
"""
function clamp(x, low, high)
    T = promote_type(typeof(x), typeof(low), typeof(high))
    return x > high ? convert(T, high) : x < low ? convert(T, low) : convert(T, x)
end
clamp(x, ::Type{T}) where {T<:Integer} = convert(T, T === BigInt ? x : clamp(x, typemin(T), typemax(T)))

@primitive begin
    ==(a::Symbol, b::Symbol) = a === b
    !=(a::Symbol, b::Symbol) = a !== b
    isless(a::Symbol, b::Symbol) = text_compare(a, b) < 0
    ==(A::Type, B::Type) = A === B || (A <: B && B <: A)
end
