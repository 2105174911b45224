# Root finding and convergence tables.
using Printf
f(x) = x^3 - 2x - 5
grid = range(-3, 3, step=0.5)
i = findfirst(<(0), f.(grid[1:end-1]) .* f.(grid[2:end]))
bracket = grid[i:i+1] |> collect
for _ in 1:30
    m = sum(bracket) / 2
    bracket[1+(f(m)>0)] = m
end
println(round.(bracket; digits=7))
hs = 2.0 .^ (-1:-1:-4)
errors = @. abs((sin(1 + hs) - sin(1)) / hs - cos(1))
orders = [NaN; log2.(errors[1:end-1] ./ errors[2:end])]
for row in eachrow([hs errors orders])
    @printf("%8.4f %10.3e %6.2f\n", row...)
end
println(round.([log.(hs) ones(4)] \ log.(errors), digits=3), " ", round.(cumsum(1 ./ factorial.(0:4)), digits=3))
