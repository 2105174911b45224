# Arrays of structs, tuples as vectors, and integration of motion.
using LinearAlgebra
mutable struct Body
    pos::Vector{Float64}
    vel::Vector{Float64}
    mass::Float64
end
bodies = [Body([0, 0, 0], zeros(3), 10), Body([1, 0, 0], [0, 3, 0], 0.1), Body([0, 2, 0], [-2, 0, 0.1], 0.2)]
function advance!(bodies, dt)
    for (i, a) in pairs(bodies), b in bodies[i+1:end]
        r = b.pos - a.pos
        f = r / norm(r)^3 * dt
        a.vel .+= b.mass * f
        b.vel .-= a.mass .* f
    end
    foreach(b -> b.pos += dt * b.vel, bodies)
end
before = deepcopy(bodies)
momentum(bs) = sum(b -> b.mass * b.vel, bs)
spin(bs) = sum(b.mass * (b.pos × b.vel) for b in bs)
for _ in 1:100
    advance!(bodies, 0.01)
end
println(momentum(before) ≈ momentum(bodies), " ", round.(spin(bodies); digits=6), " ", before[2])
println([round.(b.pos, digits=3) for b in bodies])
function rk4(f, u, ts)
    us = [u]
    for (t, h) in zip(ts, diff(ts))
        k1 = f(u, t); k2 = f(u + h / 2 * k1, t + h / 2); k3 = f(u + h / 2 * k2, t + h / 2); k4 = f(u + h * k3, t + h)
        u += h / 6 * (k1 + 2k2 + 2k3 + k4)
        push!(us, u)
    end
    reduce(hcat, us)'
end
display(round.(rk4((u, t) -> [0 1; -1 0] * u, [1.0, 0.0], 0:0.25:1), digits=4))
R(θ) = [cos(θ) -sin(θ); sin(θ) cos(θ)]
println(R(π / 3)^6 ≈ I, " ", R(1)' * R(1) ≈ I(2), " ", det(R(2)) ≈ 1, " ", round.(Int, R(π / 2) * [1, 0]))
