# A transform pins the `rand` calls of one module, and `jit` compiles an entry point under it.

module Weather
gust(base) = base + rand() * rand()
forecast(base) = gust(base) + rand()
end

struct Pinned <: Overlay end

allow_transform(::Pinned, m::Module) = m == Weather

function transform(::Pinned, ir)
    for (v, st) in ir
        iscall(st, rand) && (ir[v] = 0.5)
    end
    return ir
end

forecast = jit(Pinned(), Weather.forecast, Tuple{Float64})
println(forecast(10.0), " ", forecast(20.0))

#= prints
10.75 20.75
=#
