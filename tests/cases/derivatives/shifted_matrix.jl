# Adding a multiple of `I` keeps the types known, so the gradient is compiled and needs no tape.
# tiers: auto
using Derivatives, LinearAlgebra

shifted(p) = sum(p[1] .* [1.0 2.0; 3.0 4.0] + p[2] * I)
println(gradient(shifted, [1.0, 1.0]), " ", why_tape(shifted, [1.0, 1.0]))
println(Base.return_types(+, (Matrix{Float64}, Diagonal{Float64,Vector{Float64}})) == [Matrix{Float64}])
