# A simulation that stores its history in preallocated arrays.
function sir!(du, u, (β, γ))
    S, I, R = u
    du .= (-β * S * I, β * S * I - γ * I, γ * I)
end
ts = 0:0.5:60
history = Array{Float64}(undef, 3, length(ts))
history[:, 1] = [0.99, 0.01, 0]
du = Vector{Float64}(undef, 3)
@views for k in 2:lastindex(ts)
    sir!(du, history[:, k-1], (0.5, 0.1))
    history[:, k] .= history[:, k-1] .+ step(ts) .* du
end
peak, at = findmax(history[2, :])
println(round(peak, digits=4), " at ", ts[at], " ", all(≈(1), sum(history, dims=1)), " ", ts[findlast(history[2, :] .> 0.1)])
display(round.(history[:, 1:40:end], digits=3))
logistic = reduce(hcat, accumulate((x, _) -> [2.5, 3.2] .* x .* (1 .- x), 1:200; init=fill(0.3, 2)))
println([sort(unique(round.(r[end-9:end], digits=3))) for r in eachrow(logistic)])
