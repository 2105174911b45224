# Iterators defined by a program, combined with those of the library.
using Base.Iterators
struct Fibonacci end
Base.iterate(::Fibonacci, (a, b)=(0, 1)) = a, (b, a + b)
Base.IteratorSize(::Type{Fibonacci}) = Base.IsInfinite()
Base.eltype(::Type{Fibonacci}) = Int
struct Collatz
    start::Int
end
Base.iterate(c::Collatz, n=c.start) = n == 0 ? nothing : (n, n == 1 ? 0 : iseven(n) ? n ÷ 2 : 3n + 1)
Base.IteratorSize(::Type{Collatz}) = Base.SizeUnknown()
struct Squares
    n::Int
end
Base.iterate(s::Squares, i=1) = i > s.n ? nothing : (i^2, i + 1)
Base.length(s::Squares) = s.n
Base.iterate(r::Iterators.Reverse{Squares}, i=r.itr.n) = i < 1 ? nothing : (i^2, i - 1)
println(collect(take(Fibonacci(), 8)), first(drop(Fibonacci(), 50)), " ", sum(Iterators.filter(iseven, takewhile(<(4_000_000), Fibonacci()))))
println(collect(Collatz(6)), maximum(Collatz(27)), " ", argmax(n -> count(Returns(true), Collatz(n)), 1:100))
println(collect(Squares(3)), collect(Iterators.reverse(Squares(3))), 9 in Squares(4), " ", map(sqrt, Squares(2)), Squares(3) .+ 1, foldr(-, Squares(3)))
println(collect(zip(Fibonacci(), "abc")), [sum(p) for p in partition(Squares(5), 2)], Dict(zip(Squares(1), cycle([:a]))))
println(first(i for (i, f) in enumerate(Fibonacci()) if ndigits(f) == 10), " ", join(take(flatten(repeated(n, n) for n in countfrom(1)), 9)))
a, b, c = Fibonacci()
println((a, b, c), (Squares(2)...,), Set(Squares(1)), extrema(Squares(3)), last(collect(Collatz(3)), 2), unique(x % 3 for x in Squares(9)))
println([(a, b, c) for c in 1:13 for b in 1:c for a in 1:b if a^2 + b^2 == c^2], vec(map(join, product("ab", 1:2))))
tokens = Iterators.Stateful([2, 3, 0, 3, 10, 11, 12, 1, 1, 0, 1, 99, 2, 1, 1, 2])
function metadata(s)
    children, entries = take(s, 2)
    sum(_ -> metadata(s), 1:children; init=0) + sum(take(s, entries))
end
println(metadata(tokens), isempty(tokens))
