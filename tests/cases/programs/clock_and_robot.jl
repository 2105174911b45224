# Small types with their own arithmetic and printing, with test sets.
using Test, Printf
import Base: +, -, show, ==

struct Clock
    minutes::Int
    Clock(h, m) = new(mod(60h + m, 24 * 60))
end
+(c::Clock, m::Integer) = Clock(0, c.minutes + m)
-(c::Clock, m::Integer) = c + -m
show(io::IO, c::Clock) = @printf(io, "\"%02d:%02d\"", divrem(c.minutes, 60)...)

@enum Heading NORTH EAST SOUTH WEST
mutable struct Robot
    position::Complex{Int}
    heading::Heading
end
turn!(r::Robot, by) = (r.heading = Heading(mod(Int(r.heading) + by, 4)); r)
advance!(r::Robot) = (r.position += im * (-im)^Int(r.heading); r)
function move!(r::Robot, orders::AbstractString)
    foreach(c -> c == 'A' ? advance!(r) : turn!(r, c == 'R' ? 1 : -1), orders)
    r
end
==(a::Robot, b::Robot) = all(getfield(a, f) == getfield(b, f) for f in fieldnames(Robot))

@testset "clock" showtiming = false begin
    @test Clock(25, 160) == Clock(3, 40)
    @test Clock(0, 3) - 4 == Clock(23, 59)
    @test sprint(show, Clock(-1, 15)) == "\"23:15\""
    @test Clock(1, 0) ≠ Clock(1, 1)
    @test length(unique([Clock(0, 0), Clock(24, 0)])) == 1
    @test_throws MethodError Clock(1, 0) + 1.5
    @test_broken Clock(1, 0) < Clock(2, 0)
end
@testset "robot $orders" showtiming = false for (orders, stop) in ["RAALAL" => Robot(9 + 4im, WEST), "" => Robot(7 + 3im, NORTH)]
    @test move!(Robot(7 + 3im, NORTH), orders) == stop
end
println([Clock(h, 30) for h in 22:25])
println(move!(Robot(0, SOUTH), "LAAARRA"))
display(instances(Heading))
