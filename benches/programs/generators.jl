# dynamic: lazy pipelines of generators and iterators, and comprehensions.

struct Hailstones
    start::Int
end

Base.iterate(stones::Hailstones, n=stones.start) = n == 1 ? nothing : (n, iseven(n) ? n ÷ 2 : 3n + 1)
Base.IteratorSize(::Type{Hailstones}) = Base.SizeUnknown()
Base.eltype(::Type{Hailstones}) = Int

odd_stones(start) = sum(n % 1000 for n in Iterators.take(Hailstones(start), 60) if isodd(n); init=0)

triples(limit) = [(a, b, c) for c in 1:limit for b in 1:c for a in 1:b if a^2 + b^2 == c^2]

function rises(start)
    stones = collect(Hailstones(start))
    return sum(i for (i, (a, b)) in enumerate(zip(stones, Iterators.drop(stones, 1))) if b > a; init=0)
end

function main()
    println(sum(odd_stones, 1:200_000))
    println(length(triples(500)))
    println(sum(rises, 2:60_000))
end

main()
