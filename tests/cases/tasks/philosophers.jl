# Locks keep their order under contention, in code that gets hot.
function dine(count, meals)
    forks, eaten, eating = [ReentrantLock() for _ in 1:count], zeros(Int, count), falses(count)
    clashes = Ref(0)
    @sync for seat in 1:count
        low, high = minmax(seat, mod1(seat + 1, count))
        @async for _ in 1:meals
            @lock forks[low] begin
                yield()
                @lock forks[high] begin
                    clashes[] += eating[mod1(seat - 1, count)] + eating[mod1(seat + 1, count)]
                    eating[seat] = true
                    yield()
                    eaten[seat] += 1
                    eating[seat] = false
                end
            end
        end
    end
    return eaten, clashes[]
end
println(dine(5, 700))
