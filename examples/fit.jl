# Fits a decaying exponential by gradient descent. The model knows nothing of derivatives.
using Derivatives

struct Decay
    start::Float64
    rate::Float64
end

(model::Decay)(t::Float64) = model.start * exp(-model.rate * t)

const TIMES = collect(0.0:0.5:4.0)
const READINGS = Decay(3.0, 0.7).(TIMES)

loss(start::Float64, rate::Float64) = sum(abs2, Decay(start, rate).(TIMES) .- READINGS)

function fit(start, rate)
    for _ in 1:300
        by_start, by_rate = gradient(loss, start, rate)
        start, rate = start - 0.03by_start, rate - 0.03by_rate
    end
    return round(start; digits = 2), round(rate; digits = 2)
end

println(fit(1.0, 1.0))

#= prints
(3.0, 0.7)
=#
