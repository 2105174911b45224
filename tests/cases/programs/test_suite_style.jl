using Test

"""
    Clock(hours, minutes)

A time of day.
"""
struct Clock
    minutes::Int
    Clock(h::Integer, m::Integer = 0) = new(mod(60h + m, 24 * 60))
end
Base.:+(c::Clock, m::Integer) = Clock(0, c.minutes + m)
Base.show(io::IO, c::Clock) = print(io, join(string.(divrem(c.minutes, 60), pad = 2), ':'))

function to_roman(n)
    0 < n < 4000 || error("out of range")
    io = IOBuffer()
    for (value, letters) in zip((1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1), split("M CM D CD C XC L XL X IX V IV I"))
        times, n = divrem(n, value)
        write(io, letters^times)
    end
    String(take!(io))
end

function luhn(s)
    s = filter(!isspace, s)
    (length(s) > 1 && all(isdigit, s)) || return false
    ds = parse.(Int, collect(reverse(s)))
    ds[2:2:end] .= (d -> d > 4 ? 2d - 9 : 2d).(ds[2:2:end])
    sum(ds) % 10 == 0
end

encode(s) = replace(s, r"(.)\1+" => run -> "$(length(run))$(run[1])")
macro checked(ex)
    Meta.isexpr(ex, :call) || throw(ArgumentError("expected a call"))
    esc(ex)
end

results = @test all(c -> c isa Clock, Clock.(1:3))
println(results)
@test Clock(25, -70) + 15 == Clock(0, 5)
@test sprint(show, Clock(-1)) == "23:00"
@test_throws MethodError Clock(1.5)
@test_throws ErrorException to_roman(0)
@test_throws "out of range" to_roman(4000)
@test_throws LoadError @eval @checked 1
@test_throws ArgumentError @macroexpand @checked 1
@test 0.1 + 0.2 ≈ 0.3 atol = 1e-12
@test @inferred(luhn("059"))
@test !luhn("055 444 286")
for (n, roman) in Dict(4 => "IV", 1994 => "MCMXCIV", 3999 => "MMMCMXCIX")
    @test to_roman(n) == roman
end
println(encode("WWWBBWééé"), " ", Clock(8) + 100, " ", unique([Clock(0), Clock(24)]))
