# Long sorts of every shape agree with an insertion sort, and a dictionary under churn agrees with a list.

function by_insertion(v, key)
    sorted = empty(v)
    for x in v
        insert!(sorted, searchsortedlast(sorted, x; by = key) + 1, x)
    end
    return sorted
end

scrambled(i) = i * 48271 % 10007
shapes = (scrambled, i -> scrambled(i) % 3, i -> 0, identity, -, i -> min(i, 400 - i), i -> i % 50,
    i -> i < 380 ? i : scrambled(i) % 400, trailing_zeros)
for shape in shapes
    print(all((0, 1, 12, 13, 14, 27, 400)) do n
        items = [(shape(i), i) for i in 1:n]
        sort(items; by = first) == by_insertion(items, first) &&
            sort(items; by = first, rev = true) == by_insertion(items, x -> -x[1]) &&
            sortperm(first.(items)) == last.(by_insertion(items, first))
    end, ' ')
end
println()

# An order that is not strict still ends, and loses nothing.
repeats = [scrambled(i) % 5 for i in 1:300]
println(sort(sort(repeats; lt = <=)) == sort(repeats), ' ', sort(sort(repeats; lt = (a, b) -> true)) == sort(repeats))

struct Clashing
    n::Int
end
Base.hash(key::Clashing, h::UInt) = hash(key.n % 4, h)

function agrees_with_list(make, span)
    d, list = Dict{typeof(make(1)),Int}(), Pair{typeof(make(1)),Int}[]
    for step in 1:1500
        key = make(scrambled(step) % span)
        at = findfirst(entry -> entry.first == key, list)
        haskey(d, key) == (at !== nothing) || return false
        step == 700 && sizehint!(d, 300)
        if at === nothing
            d[key] = step
            push!(list, key => step)
        else
            pop!(d, key) == popat!(list, at).second || return false
        end
    end
    return collect(d) == list
end
println([agrees_with_list(make, span) for make in (identity, Clashing), span in (3, 7, 100)])
