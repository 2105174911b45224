# Samplers for a program's own types and generators, and the random numbers of test sets.

using Random, Test
using Random: Sampler, SamplerSimple, SamplerTrivial, SamplerType

struct Die
    sides::Int
end
Base.eltype(::Type{Die}) = Int
Random.rand(rng::AbstractRNG, ::SamplerType{Die}) = Die(rand(rng, 6:6))
Random.rand(rng::AbstractRNG, die::SamplerTrivial{Die}) = rand(rng, die[].sides:die[].sides)
println(rand(Die), rand(Xoshiro(1), Die, 2), rand(Die(4)), rand(Die(4), 1, 2), rand!([0, 0], Die(3)))

struct Loaded
    face::Int
end
Base.eltype(::Type{Loaded}) = Int
Random.Sampler(::Type{<:AbstractRNG}, die::Loaded, ::Random.Repetition) = SamplerSimple(die, 10die.face)
Random.rand(::AbstractRNG, prepared::SamplerSimple{Loaded}) = prepared[].face + prepared.data
println(rand(Loaded(2)), rand(Loaded(2), 2), rand(Sampler(Xoshiro, 5:5)))

struct Plain end
for source in (Plain, Plain())
    try
        rand(source)
    catch e
        println(e isa Union{MethodError,ArgumentError})
    end
end

twister = MersenneTwister(3)
twin = copy(twister)
println(twister isa Xoshiro, rand(twister) == rand(twin), rand(Random.seed!(twister, 3)) == rand(MersenneTwister(3)))
println(typeof(randexp(twister, Float32, 2)))

Random.seed!(1)
first_draw, second_draw = rand(), rand()
Random.seed!(1)
rand()
draws = Float64[]
redirect_stdout(devnull) do
    @testset "outer" begin
        push!(draws, rand())
        @testset "inner" push!(draws, rand())
        push!(draws, rand())
    end
    @testset "given" rng = Xoshiro(9) begin
        push!(draws, rand())
    end
end
println(draws == [first_draw, first_draw, second_draw, rand(Xoshiro(9))], rand() == second_draw)
