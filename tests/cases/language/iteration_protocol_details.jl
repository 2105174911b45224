struct Countdown; n::Int; end
Base.iterate(c::Countdown, i = c.n) = i == 0 ? nothing : (i, i - 1)
Base.length(c::Countdown) = c.n
a, b, rest... = Countdown(5)
println(a, b, collect(rest), [Countdown(2)...], 2 in Countdown(3), maximum(Countdown(3)), collect(Countdown(2)), first(Countdown(4)), isempty(Countdown(0)), Countdown(3) .+ 1)
for (i, (x, y)) in enumerate(zip(Countdown(2), "ab")), z = x
    print(i, x, y, z)
end
for i = 1:3
    i = 10i
    print(i)
end
for i in 1:2, j in 1:2
    j == 2 && break
    print(i, j)
end
println()
