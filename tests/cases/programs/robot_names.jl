# Gives out unique names, and remembers the used ones.
using Test, Random
const NAMES = shuffle!([string(a, b, lpad(n, 3, '0')) for a in 'A':'C' for b in 'A':'Z' for n in 0:99])
mutable struct Robot
    name::AbstractString
    Robot() = reset!(new())
end
reset!(r::Robot) = (r.name = pop!(NAMES); r)
name(r::Robot) = r.name
history = Set{String}()
isname(x) = occursin(r"^[A-Z]{2}[0-9]{3}$", x)

@testset "robots" showtiming = false begin
    r = Robot()
    push!(history, name(r))
    @testset "resetting" for i in 1:20
        reset!(r)
        @test isname(name(r))
        @test !in(name(r), history)
        push!(history, name(r))
    end
    robots = [Robot() for _ in 1:2000]
    @test allunique(name.(robots))
    @test all(isname ∘ name, robots)
end
