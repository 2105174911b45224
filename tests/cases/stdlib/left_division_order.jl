# `a \ b` on a user's numbers is `inv(a) * b`, also where products don't commute.
# tiers: auto
struct Turn <: Number
    m::Matrix{Float64}
end
Base.:*(a::Turn, b::Turn) = Turn(a.m * b.m)
Base.:/(a::Turn, b::Turn) = Turn(a.m * inv(b.m))
Base.conj(a::Turn) = Turn(permutedims(a.m))
a, b = Turn([1.0 1; 0 1]), Turn([1.0 0; 1 1])
println((a \ b).m .+ 0.0)
