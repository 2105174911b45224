# An overlay changes a hot loop without touching it. Run this with `--stats` to see both versions become machine code.

function average_roll(rolls)
    total = 0
    for _ in 1:rolls
        total += rand(1:6)
    end
    return total / rolls
end

struct LoadedDice <: Overlay end
overdub(::LoadedDice, ::typeof(rand), sides::UnitRange) = last(sides)

println("fair:   ", round(average_roll(1_000_000); digits = 1))

@with LoadedDice()
    println("loaded: ", average_roll(1_000_000))
end

#= prints
fair:   3.5
loaded: 6.0
=#
