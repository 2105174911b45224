# Rounding modes in `BigFloat` arithmetic, in conversions, in remainders by 2π, and for a program's own types.
# tiers: auto
third(mode) = setrounding(() -> big(1) / 3, BigFloat, mode)
println(nextfloat(third(RoundDown)) == third(RoundUp), " ", rounding(BigFloat), " ", rounding(Float64))
println(setrounding(() -> Float64(big(2) / 3), BigFloat, RoundUp), " ", setrounding(() -> Float32(exp(big(1))), BigFloat, RoundDown))
println(trunc(Float16, typemax(UInt128)), " ", ceil(Float64, -big(10)^400))
println(mod2pi(-1e-3), " ", mod2pi(355.0), " ", mod2pi(1e22), " ", rem2pi(44, RoundNearest), " ", rem2pi(10.0f0, RoundUp))

struct Span
    low::Float64
    high::Float64
end
Base.round(span::Span, mode::RoundingMode) = Span(round(span.low, mode), round(span.high, mode))
println(round(Span(0.4, 1.6)), floor(Span(0.4, 1.6)), ceil(Span(0.4, 1.6)))

struct Dozens <: Real
    count::Int
end
Base.div(a::Dozens, b::Dozens, mode::RoundingMode) = div(a.count, b.count, mode)
println(div(Dozens(-7), Dozens(2)), " ", div(Dozens(7), Dozens(2), RoundUp))
