# Orders as values, and the one that the keywords of a sorting function describe.

"The supertype of orders. Each has a method of `lt`."
abstract type Ordering end

"The order of `isless`."
struct ForwardOrdering <: Ordering end

"The opposite of the order `fwd`."
struct ReverseOrdering{O<:Ordering} <: Ordering
    fwd::O
end

ReverseOrdering() = ReverseOrdering(Forward)
ReverseOrdering(order::ReverseOrdering) = order.fwd
reverse(order::Ordering) = ReverseOrdering(order)

"The order of `isless`."
const Forward = ForwardOrdering()

"The opposite of the order of `isless`."
const Reverse = ReverseOrdering(Forward)

"`By(f, order = Forward)` orders items by the results of `f`."
struct By{F,O<:Ordering} <: Ordering
    by::F
    order::O
end

By(f) = By(f, Forward)
ReverseOrdering(order::By) = with_key(ReverseOrdering(order.order), order.by)

"`Lt(f)` puts `a` before `b` if `f(a, b)` is true."
struct Lt{F} <: Ordering
    lt::F
end

"Whether `a` comes before `b` in an order."
lt(::ForwardOrdering, a, b) = isless(a, b)
lt(order::ReverseOrdering, a, b) = lt(order.fwd, b, a)
lt(order::By, a, b) = lt(order.order, applied(order.by, a), applied(order.by, b))
lt(order::Lt, a, b) = passes(order.lt(a, b))

# The direction is a field and not a type, so that the `rev` keyword leaves the sorting code type-stable.
struct Directed{O<:Ordering} <: Ordering
    order::O
    reversed::Bool
end

lt(directed::Directed, a, b) = directed.reversed ? lt(directed.order, b, a) : lt(directed.order, a, b)

# The order as a program's own algorithm expects it.
undirected(directed::Directed) = directed.reversed ? ReverseOrdering(directed.order) : directed.order
undirected(indexed::Perm) = Perm(undirected(indexed.order), indexed.data)

"`Perm(order, data)` orders indices by the items that they select."
struct Perm{O<:Ordering,A<:AbstractArray} <: Ordering
    order::O
    data::A
end

# Equal items go by their indices, so that any algorithm gives the same permutation.
function lt(indexed::Perm, i::Integer, j::Integer)
    a, b = indexed.data[i], indexed.data[j]
    return i < j ? !lt(indexed.order, b, a) : lt(indexed.order, a, b)
end

# An order compares the `sort_key` of two items in its `key_order`, so an item that meets many needs its key only once.
sort_key(::Ordering, x) = x
sort_key(order::ReverseOrdering, x) = sort_key(order.fwd, x)
sort_key(order::By, x) = sort_key(order.order, applied(order.by, x))
sort_key(directed::Directed, x) = sort_key(directed.order, x)
sort_key(indexed::Perm, i::Int) = sort_key(indexed.order, indexed.data[i])

key_order(order::Ordering) = order
key_order(order::ReverseOrdering) = ReverseOrdering(key_order(order.fwd))
key_order(order::Union{By,Perm}) = key_order(order.order)
key_order(directed::Directed) = Directed(key_order(directed.order), directed.reversed)

function ordering(; lt = nothing, by = nothing, rev::Union{Bool,Nothing} = false, order::Ordering = Forward,
    scratch = nothing)
    return Directed(with_key(with_comparison(order, lt), by), rev === true)
end

"`ord(lt, by, rev, order = Forward)` is the order that these keywords of `sort` describe."
function ord(lt, by, rev::Union{Bool,Nothing}, order::Ordering = Forward)
    ascending = with_key(with_comparison(order, lt), by)
    return rev === true ? ReverseOrdering(ascending) : ascending
end

with_key(order::Ordering, by) =
    by === nothing || by === identity ? order : new_struct(By{callable_type(by),typeof(order)}, by, order)

with_comparison(order::Ordering, f) = f === nothing || f === isless ? order : replace_comparison(order, f)
replace_comparison(::ForwardOrdering, f) = Lt(f)
replace_comparison(order::ReverseOrdering, f) = ReverseOrdering(replace_comparison(order.fwd, f))
replace_comparison(::Ordering, f) = error("`lt` can be combined only with the orders `Forward` and `Reverse`")
