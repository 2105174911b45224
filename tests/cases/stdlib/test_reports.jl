# The report of each kind of failure, and the summary. Their wording is Fourtrack's own.
using Test

# A name of its own keeps the path of this file out of the reports.
include_string(Main, raw"""
@testset "outer" showtiming = false begin
    @test 1 + 1 == 3
    @test isapprox(1, 2; atol = 0.1)
    @test !isempty([])
    @test 1 < 3 < 2
    @test 1
    @test error("boom")
    @test_throws ArgumentError error("other")
    @test_broken false
    @testset "good" begin @test true end
    @testset "throws" begin error("outside") end
    @testset let a = 1
        @test a == 2
    end
end
""", "checks.jl")
