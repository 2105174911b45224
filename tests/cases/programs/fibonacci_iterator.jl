# An iterator that the generic functions accept.
using Test
struct Fib{T<:Integer}
    n::Int
end
Fib(n) = Fib{Int}(n)
Base.iterate(f::Fib{T}, (a, b, i)=(one(T), one(T), 1)) where {T} = i > f.n ? nothing : (a, (b, a + b, i + 1))
Base.length(f::Fib) = f.n
Base.eltype(::Type{Fib{T}}) where {T} = T
@testset "iterator" showtiming = false begin
    @test collect(Fib(5)) == [1, 1, 2, 3, 5] && collect(Fib(0)) == []
    @test Base.IteratorSize(Fib(1)) == Base.HasLength() && Base.IteratorEltype(Fib{Int}) isa Base.HasEltype
    @test 8 in Fib(10) && sum(Fib(10)) == 143
    @test last(collect(Fib{BigInt}(100))) == 354224848179261915075
    @test join(Fib{UInt8}(14), ",")[end-6:end] == "233,121"
    @test first(Fib(10), 3) == [1, 1, 2]
    @test [x for x in Fib(6) if iseven(x)] == [2, 8]
    @test string.(Fib(3)) == ["1", "1", "2"]
    @test maximum(ndigits, Fib{Int128}(150)) == 31
    @test foldl(gcd, Fib(9)) == 1
    @test Tuple(Fib(3)) === (1, 1, 2)
end
