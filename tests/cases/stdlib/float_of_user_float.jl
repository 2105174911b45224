# `float` and `AbstractFloat` leave a user's own kind of float as it is.
# tiers: auto
struct Noisy <: AbstractFloat
    value::Float64
end
println(float(Noisy(1.5)).value)
println(AbstractFloat(Noisy(2.5)).value)
println(float(Noisy))
