# The sort behind every order that is not built in: a quicksort that stays stable by way of a spare vector.
#
# A partition compares each item with one pivot, so its steps don't wait for each other as those of a merge do.
# A merge sort takes over where the pivots keep being poor, which bounds the time for any input and any `lt`.

const LONGEST_INSERTION_SORT = 12

# It may stop once the items that belong at the indices `wanted` are in their places.
function stable_sort!(v::Vector, order, wanted::UnitRange{Int})
    n = length(v)
    n <= LONGEST_INSERTION_SORT && return insertion_sort!(v, 1, n, order)
    sorted = 1
    while sorted < n && !lt(order, v[sorted+1], v[sorted])
        sorted += 1
    end
    sorted == n && return v
    # A queue that is sorted again after a few pushes needs only a merge.
    spare, depth = similar(v), 2 * top_set_bit(n)
    2 * sorted < n && return quick_sort!(v, 1, n, order, spare, depth, wanted)
    return merge_runs!(quick_sort!(v, sorted + 1, n, order, spare, depth, 1:n), 1, sorted, n, order, spare)
end

function quick_sort!(v::Vector, from::Int, to::Int, order, spare::Vector, depth::Int, wanted::UnitRange{Int})
    while to - from >= LONGEST_INSERTION_SORT
        (last(wanted) < from || to < first(wanted)) && return v
        (depth -= 1) < 0 && return merge_sort!(v, from, to, order, spare)
        quarter = (to - from) >> 2
        pivot_at = length(wanted) < quarter && quarter > 4PIVOT_SAMPLES ? pivot_beside(v, from, to, wanted, order) :
            median_of_three(v, from + quarter, from + 2quarter, from + 3quarter, order)
        pivot = sort_key(order, v[pivot_at])
        split = partition!(v, from, to, pivot_at, Before(order, pivot), spare)
        if split > from
            quick_sort!(v, from, split - 1, order, spare, depth, wanted)
        else
            # The pivot is the least item, so its equals are in place once they come first.
            split = partition!(v, from, to, pivot_at, NotAfter(order, pivot), spare)
        end
        from = split
    end
    return insertion_sort!(v, from, to, order)
end

function median_of_three(v::Vector, i::Int, j::Int, k::Int, order)
    a, b, c = v[i], v[j], v[k]
    a_first = lt(order, a, b)::Bool
    return a_first != lt(order, a, c) ? i : a_first == lt(order, b, c) ? j : k
end

const PIVOT_SAMPLES = 32

# An item that is likely to belong just beside the wanted ones, so that it cuts off all of their larger side.
@noinline function pivot_beside(v::Vector, from::Int, to::Int, wanted::UnitRange{Int}, order)
    spacing = div(to - from, PIVOT_SAMPLES)
    samples = insertion_sort!(collect(from:spacing:to), 1, PIVOT_SAMPLES, Perm(order, v))
    is_late = first(wanted) - from > to - last(wanted)
    rank = is_late ? div(first(wanted) - from, spacing) - 2 : div(last(wanted) - from, spacing) + 3
    return samples[clamp(rank, 1, PIVOT_SAMPLES)]
end

# Each holds the key of the pivot.
struct Before{O,T}
    order::O
    pivot::T
end

struct NotAfter{O,T}
    order::O
    pivot::T
end

applied(test::Before, x) = lt(key_order(test.order), sort_key(test.order, x), test.pivot)::Bool
applied(test::NotAfter, x) = !(lt(key_order(test.order), test.pivot, sort_key(test.order, x))::Bool)

# Moves the items that pass the test before the others, and gives the index of the first of those.
# The pivot is not compared with itself, since that would reach parts of it that may have no order.
function partition!(v::Vector, from::Int, to::Int, pivot_at::Int, test, spare::Vector)
    at, aside = from, 1
    for i in from:to
        x = v[i]
        # The verdict can't be predicted, so storing on both sides is quicker than a branch.
        goes_first = i == pivot_at ? test isa NotAfter : applied(test, x)
        v[at] = spare[aside] = x
        at += goes_first
        aside += !goes_first
    end
    array_copy!(v, at, spare, 1, aside - 1)
    return at
end

function insertion_sort!(v::AbstractVector, from::Int, to::Int, order)
    for i in from+1:to
        x = v[i]
        hole, key = i, sort_key(order, x)
        while hole > from && lt(key_order(order), key, sort_key(order, v[hole-1]))
            v[hole] = v[hole-1]
            hole -= 1
        end
        v[hole] = x
    end
    return v
end

function merge_sort!(v::Vector, from::Int, to::Int, order, spare::Vector)
    to - from < LONGEST_INSERTION_SORT && return insertion_sort!(v, from, to, order)
    middle = (from + to) >>> 1
    merge_sort!(v, from, middle, order, spare)
    merge_sort!(v, middle + 1, to, order, spare)
    return merge_runs!(v, from, middle, to, order, spare)
end

function merge_runs!(v::Vector, from::Int, middle::Int, to::Int, order, spare::Vector)
    moved = middle - from + 1
    array_copy!(spare, 1, v, from, moved)
    left, right, at = 1, middle + 1, from
    while left <= moved && right <= to
        a, b = spare[left], v[right]
        # Which side wins can't be predicted, so a branch would be slow.
        takes_right = lt(order, b, a)::Bool
        v[at] = ifelse(takes_right, b, a)
        right += takes_right
        left += !takes_right
        at += 1
    end
    return array_copy!(v, at, spare, left, moved - left + 1)
end
