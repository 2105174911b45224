# Ratings, ranks and percentages.
using Printf
ratings = Dict(zip(("ann", "bo", "cy", "di"), fill(1500.0, 4)))
expected(a, b) = inv(1 + exp10((b - a) / 400))
for game in eachsplit("ann>bo cy=di ann>cy bo<di ann=di")
    a, sign, b = match(r"(\w+)([<=>])(\w+)", game)
    change = 32 * ((sign[1] - '<') / 2 - expected(ratings[a], ratings[b]))
    ratings[a] += change
    ratings[b] -= change
end
ranked = sort(collect(ratings); by=last, rev=true)
for (place, (who, rating)) in enumerate(ranked)
    @printf "%d. %-6s %7.1f %+6.1f %6.2f%%\n" place titlecase(who) rating rating - 1500 100 * expected(rating, 1500)
end
grade(x) = "FDCBA"[searchsortedlast([0, 60, 70, 80, 90], x)]
println(map(grade, [59.9, 60, 85, 100]), " ", join(grade.(55:10:95)))
softmax(v) = (e = exp.(v .- maximum(v)); e ./ sum(e))
sigmoid(x) = one(x) / (one(x) + exp(-x))
println(round.(softmax([1, 2, 3]), digits=4), " ", sigmoid(0f0), " ", sigmoid(-800), " ", round(tanh(0.5), digits=6), " ", log(0), " ", sign(-0.5), " ", max(0, -2.5))
poisson(k, λ) = λ^k * exp(-λ) / factorial(k)
println(round.(poisson.(0:3, 2), sigdigits=3), " ", 1 - prod((365 - i) / 365 for i in 0:22) > 0.5, " ", binomial(10, 3) * (1 // 2)^10)
