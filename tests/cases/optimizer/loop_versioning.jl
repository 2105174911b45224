# Loops that get hot on one kind of item, and then meet the others at every place of a turn.
# tiers: auto interp
const Item = Union{Int,Float64,Nothing}

weight(x::Int) = x
weight(x::Float64) = x / 2
weight(::Nothing) = 1

function neighbours(items)
    total = 0
    for i in 1:length(items)-1
        total += weight(items[i]) * weight(items[i+1]) - weight(items[i])
    end
    return total
end

# A read after a write of the same array, of another that is the same, and of a field.
mutable struct Tally
    count::Int
end

function rewrite!(items, a, b, tally, other)
    total = 0
    for i in eachindex(items)
        before = a[i] + tally.count + length(a)
        b[i] += 1
        other.count += 1
        w = weight(items[i])
        i % 7 == 0 && push!(b, i)
        total += w * (a[i] + tally.count + length(a) - before)
    end
    return total
end

function stop_at(items, limit)
    total, i = 0, 0
    while true
        w = weight(items[i+=1])
        w == 3 && continue
        total += w
        total > limit && return (i, total)
    end
end

usual = Item[i % 5 for i in 1:50]
for _ in 1:200
    neighbours(usual), stop_at(usual, 60)
    rewrite!(usual, zeros(Int, 50), zeros(Int, 50), Tally(0), Tally(0))
end

for place in (1, 2, 3, 25, 49, 50), odd in (2.5, nothing)
    items = copy(usual)
    items[place] = odd
    shared, tally = zeros(Int, 50), Tally(0)
    apart = rewrite!(items, zeros(Int, 50), zeros(Int, 50), Tally(0), Tally(0))
    println((neighbours(items), apart, rewrite!(items, shared, shared, tally, tally), stop_at(items, 60)))
end
println(neighbours(Item[isodd(i) ? i : i / 2 for i in 1:50]), " ", neighbours(Item[1]), " ", neighbours(Item[1, 2]))

for attempt in (() -> stop_at(usual, 1000), () -> rewrite!(usual, zeros(Int, 30), zeros(Int, 50), Tally(0), Tally(0)))
    try
        attempt()
    catch e
        println(typeof(e), " at ", e.i)
    end
end
