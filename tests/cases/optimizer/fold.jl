# Constants, branches that go one way, checks that can't fail, and fields of values made in sight.
# tiers: jit
struct Point
    x::Float64
    y::Float64
end

arithmetic(x) = x + 2 * 3
one_way(x) = x isa Int ? x : error("never")
asserted(x) = (x + 1)::Int
in_sight(x, y) = Point(x, y).y
keywords(x; scale = 2) = x * scale
named(x) = keywords(x; scale = 3)
spread(t) = +(t...)
throws(x) = div(x, 0)

println(@code_typed optimize = true arithmetic(1))
println(@code_typed optimize = true one_way(1))
println(@code_typed optimize = true asserted(1))
println(@code_typed optimize = true in_sight(1.0, 2.0))
println(@code_typed optimize = true named(1))
println(@code_typed optimize = true spread((1, 2)))
println(@code_typed optimize = true throws(1))
