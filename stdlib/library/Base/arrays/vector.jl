# Growing and shrinking vectors. Both ends take constant time, so a vector also serves as a queue.

export push!, pop!, pushfirst!, popfirst!, append!, prepend!, insert!, deleteat!, keepat!, popat!, splice!
export resize!, empty!, sizehint!

const Growable = Union{Vector,BitVector}

# Each kind has these two, which make and remove `count` places from the index `at` on.
@primitive begin
    open_gap!(v::Vector, at::Int, count::Int) = array_grow!(v, at, count)
    close_gap!(v::Vector, at::Int, count::Int) = array_delete!(v, at, count)
end

"""
Adds items to a collection, at its end if it has one.

Example:

    push!([1, 2], 3, 4)  # => [1, 2, 3, 4]
"""
@primitive push!(v::Vector{T}, x::T) where {T} = array_push!(v, x)
push!(v::Vector{T}, x) where {T} = array_push!(v, convert(T, x))

# Converting first leaves the vector as it was if the item doesn't fit.
function push!(v::AbstractVector, x)
    item = convert(eltype(v), x)
    resize!(v, length(v) + 1)
    v[end] = item
    return v
end

push!(v::Growable) = v

function push!(collection, a, b, others...)
    for x in (a, b, others...)
        push!(collection, x)
    end
    return collection
end

"""
Adds items at the front of a vector, in the order given.

Example:

    pushfirst!([2, 3], 1)  # => [1, 2, 3]
"""
pushfirst!(v::Growable, x) = insert!(v, 1, x)
pushfirst!(v::Growable) = v
pushfirst!(v, a, b, others...) = pushfirst!(pushfirst!(v, b, others...), a)

"""
Removes and gives the last item of a vector, or an item of a set or a dictionary.

Example:

    pop!([1, 2, 3])  # => 3
    pop!(Dict(:a => 1), :b, 0)  # => 0
"""
@primitive function pop!(v::Growable)
    n = length(v)
    n == 0 && throw(ArgumentError("array must be non-empty"))
    x = v[n]
    close_gap!(v, n, 1)
    return x
end

"""
Removes and gives the first item.

Example:

    popfirst!([1, 2, 3])  # => 1
"""
@primitive function popfirst!(v::Growable)
    isempty(v) && throw(ArgumentError("array must be non-empty"))
    x = v[1]
    close_gap!(v, 1, 1)
    return x
end

"Removes and gives the item at index `i`. If there is none, it gives `default` or throws."
function popat!(v::Growable, i::Integer)
    x = v[i]
    deleteat!(v, i)
    return x
end
popat!(v::Growable, i::Integer, default) = checkbounds(Bool, v, i) ? popat!(v, i) : default

"""
Adds the items of other collections at the end of a vector.

Example:

    append!([1], [2, 3])  # => [1, 2, 3]
"""
function append!(v::AbstractVector, items)
    for x in unaliased(v, items)
        push!(v, x)
    end
    return v
end

function append!(v::Vector{T}, items::Array{T}) where {T}
    at, count = length(v) + 1, length(items)
    return array_copy!(array_grow!(v, at, count), at, items, 1, count)
end

function append!(v::AbstractVector, collections...)
    for items in collections
        append!(v, items)
    end
    return v
end

"Adds the items of other collections at the front of a vector."
prepend!(v::Growable, items) = (splice!(v, 1:0, items); v)
prepend!(v::Growable, a, b, others...) = prepend!(prepend!(v, b, others...), a)

"""
Puts `x` at index `i`, moving the later items up.

Example:

    insert!([1, 3], 2, 2)  # => [1, 2, 3]
"""
function insert!(v::Growable, i::Integer, x)
    item = convert(eltype(v), x)
    return setindex!(open_gap!(v, Int(i), 1), item, Int(i))
end

"""
Removes the items at an index, at ascending indices, or where a mask is true.

Example:

    deleteat!([7, 8, 9], 2)  # => [7, 9]
"""
deleteat!(v::Growable, i::Integer) = close_gap!(v, index_number(i), 1)

function deleteat!(v::Growable, picks::AbstractUnitRange{<:Integer})
    eltype(picks) === Bool && return deleteat!(v, collect(picks))
    checkbounds(v, picks)
    isempty(picks) || close_gap!(v, Int(first(picks)), Int(length(picks)))
    return v
end

function deleteat!(v::Growable, given)
    picks = ascending_picks(v, given)
    isempty(picks) && return v
    kept, next = picks[1] - 1, 1
    for i in picks[1]:length(v)
        if next <= length(picks) && i == picks[next]
            next += 1
        else
            copy_elements!(v, kept += 1, v, i, 1)
        end
    end
    return resize!(v, kept)
end

"Keeps only the items at an index, at ascending indices, or where a mask is true."
function keepat!(v::Growable, given)
    kept = 0
    for i in ascending_picks(v, given)
        v[kept+=1] = v[i]
    end
    return resize!(v, kept)
end

function ascending_picks(v::AbstractVector, given)
    listed = given isa AbstractVector ? unaliased(v, given) : vec(collect(given))
    picks = resolve_index(eltype(listed) === Any ? Int[to_index(i) for i in listed] : listed, OneTo(length(v)), v)
    for i in 2:length(picks)
        picks[i-1] < picks[i] || throw(ArgumentError("indices must be unique and sorted"))
    end
    return picks
end

"""
Removes and gives the items at an index or a range, and puts those of `replacement` in their place.

Example:

    a = [7, 8, 9]; splice!(a, 2, [0, 0])
    a  # => [7, 0, 0, 9]
"""
splice!(v::Growable, i::Integer, replacement = ()) = splice!(v, i:i, replacement)[1]

function splice!(v::Growable, picks::AbstractUnitRange{<:Integer}, replacement = ())
    removed = v[picks]
    added = collect(eltype(v), replacement)
    at = Int(first(picks))
    open_gap!(close_gap!(v, at, Int(length(picks))), at, length(added))
    copy_elements!(v, at, added, 1, length(added))
    return removed
end

function splice!(v::Growable, picks)
    removed = v[collect(picks)]
    deleteat!(v, picks)
    return removed
end

"""
Changes the length of a vector. New elements are yet to be set.

Example:

    resize!([1, 2, 3], 2)  # => [1, 2]
"""
function resize!(v::Growable, count::Integer)
    count < 0 && throw(v isa BitVector ? BoundsError(v, count) : ArgumentError("new length must be ≥ 0"))
    old, n = length(v), Int(count)
    n < old ? close_gap!(v, n + 1, old - n) : open_gap!(v, old + 1, n - old)
    return v
end

"""
Removes all items from a collection.

Example:

    empty!([1, 2])  # => Int64[]
"""
empty!(v::Growable) = resize!(v, 0)

"Makes room for `n` items, so that a collection need not move while it grows to that size."
sizehint!(v::Vector, n::Integer; first::Bool = false, shrink::Bool = true) = array_reserve!(v, Int(n))
sizehint!(v::AbstractVector, n; first::Bool = false, shrink::Bool = true) = v
