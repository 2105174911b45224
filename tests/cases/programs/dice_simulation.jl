# Random experiments, of which only the certain properties are printed.
using Random, Statistics
Random.seed!(2024)

ability() = sum(sort(rand(1:6, 4))[2:end])
println(all(in(3:18), (ability() for _ in 1:200)))
estimate = 4 * count(_ -> hypot(rand(), rand()) ≤ 1, 1:20_000) / 20_000
println(isapprox(estimate, π; atol=0.1))

function monty(rng, switch::Bool)
    car, pick = rand(rng, 1:3, 2)
    opened = rand(rng, setdiff(1:3, car, pick))
    (switch ? only(setdiff(1:3, (pick, opened))) : pick) == car
end
rng = MersenneTwister(1)
println(round(mean(monty(rng, true) for _ in 1:3000) * 3))

robotname() = randstring('A':'Z', 2) * string(rand(0:999), pad=3)
println(all(occursin(r"^[A-Z]{2}\d{3}$", robotname()) for _ in 1:50))
password = shuffle!([rand('a':'z', 4); rand("!@#", 2); rand(['0':'9';])]) |> join
println(length(password), " ", count(ispunct, password))
samples = 10 .+ 2 .* randn(Xoshiro(3), 5000)
println(round(Int, mean(samples)), " ", round(Int, std(samples)))
Random.seed!(7); a = rand(3)
Random.seed!(7); println(a == rand(3), " ", isperm(randperm(9)), " ", rand((:heads, :tails)) isa Symbol, " ", size(rand(Bool, 2, 3)))
