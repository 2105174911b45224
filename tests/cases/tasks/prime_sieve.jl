# Each prime adds a task to a chain, so there are many more tasks than stacks.
numbers() = Channel{Int}(out -> foreach(n -> put!(out, n), Iterators.countfrom(2)))
without(source, prime) = Channel{Int}(out -> foreach(n -> n % prime == 0 || put!(out, n), source))
function primes(count)
    source, found = numbers(), Int[]
    while length(found) < count
        push!(found, take!(source))
        source = without(source, found[end])
    end
    return found
end
println(primes(60)[end-4:end])
