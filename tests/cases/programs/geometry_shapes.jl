# Plane geometry with floats, rounding and formatted output.
using Printf, LinearAlgebra
struct Point{T<:Real}
    x::T
    y::T
end
Point(x, y) = Point(promote(x, y)...)
Base.:-(a::Point, b::Point) = Point(a.x - b.x, a.y - b.y)
Base.isapprox(a::Point, b::Point; kw...) = isapprox(a.x, b.x; kw...) && isapprox(a.y, b.y; kw...)
Base.angle(p::Point) = atan(p.y, p.x)
LinearAlgebra.norm(p::Point) = hypot(p.x, p.y)
ccw(a, b, c) = sign((b - a).x * (c - a).y - (b - a).y * (c - a).x)
rotate(p, θ) = ((s, c) = sincos(θ); Point(c * p.x - s * p.y, s * p.x + c * p.y))

points = Point.([0, 4, 4, 0, 2, 1], [0, 0, 3, 3, 1, 5 // 1])
println(points[end], " ", ccw(points[1:3]...), " ", norm(points[3]))
println(rotate(Point(1, 0), π / 2) ≈ Point(0, 1), " ", ≈(rotate(Point(1, 0), π / 2), Point(0, 1), atol=1e-12))
println(round.(rad2deg.(angle.(points[2:end])); digits=1))
compass(deg) = split("N NE E SE S SW W NW")[mod(round(Int, deg / 45), 1:8) % 8 + 1]
println(compass.([0, 22.5, 67.5, 200, 359]))
difference(a, b) = rem(b - a, 360, RoundNearest)
println(difference.([20, -45, -70099.74], [45, 170, 29840.67]) .|> x -> round(x, digits=2))
for θ in 0:45:180
    @printf "%3d° %7.4f %7.4f %9.4f %s\n" θ sind(θ) cosd(θ) tand(θ) rationalize(deg2rad(θ) / π, tol=1e-9)
end
function quadratic(a, b, c)
    Δ = b^2 - 4a * c
    root = Δ < 0 ? sqrt(complex(Δ)) : sqrt(Δ)
    (-b + root) / 2a, (-b - root) / 2a
end
println(quadratic(1, -3, 2), quadratic(1, 2, 5), quadratic(1f0, 0, -2))
println([round(cis(2π * k / 3), digits=3) for k in 0:2], " ", clamp.((-1, 0.5, 7), 0, 1))
