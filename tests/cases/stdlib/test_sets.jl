# What the body of a test set may hold, and the ways out of it.
using Test

passes(set) = set.n_passed
quietly(f) = redirect_stdout(f, devnull)

@testset "definitions" showtiming = false begin
    eval(:(made_late(x) = 2x))
    @test made_late(1) == 2
    @enum Side left right
    @test Int(right) == 1
    struct Box
        content
    end
    Base.length(::Box) = 3
    @test length(Box(1)) == 3
end

@testset "forms of call" showtiming = false begin
    atol, exception = 1, 2
    @test Int <: Integer <: Real
    @test ==((1, 1)...)
    @test isapprox(1, 2; atol)
    @test 1 ≉ 3 atol = 1
    @test startswith("a")("ab")
    @test exception == 2
    @test_throws 1 throw(1)
    @test_throws BoundsError([1], (2,)) [1][2]
    @test @inferred(parse(Int, "1")) == 1
    @test @inferred(round(1.25; digits = 1)) == 1.2
    @test_throws ErrorException @inferred (x -> x > 0 ? 1 : 1.0)(1)
    @test_warn "oops" println(stderr, "oops")
end

sets = quietly() do
    @testset for i in 1:5
        i == 2 && continue
        i == 4 && break
        @test true
    end
end
println(passes.(sets), " ", [set.description for set in sets], " ", Test.get_testset_depth())

struct Recorder <: Test.AbstractTestSet
    results::Vector{Any}
    Recorder(description; options...) = new([])
end
Test.record(set::Recorder, result) = push!(set.results, result)
Test.finish(set::Recorder) = (Test.get_testset_depth() > 0 && Test.record(Test.get_testset(), set); set)

recorded = @testset Recorder "own" begin
    @test false
    @test missing
    @test error("thrown")
    @test_throws ArgumentError 1
    @test_broken true
    @test_skip 1
    @testset "inner" begin end
    error("outside")
end
println(nameof.(typeof.(recorded.results)))
