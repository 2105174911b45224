# Intersects paths with exact and with floating arithmetic.
stones = map(split("19, 13, 30 @ -2,  1, -2\n18, 19, 22 @ -1, -1, -2\n20, 25, 34 @ -2, -2, -4\n12, 31, 28 @ -1, -2, -1", '\n')) do line
    p, v = (parse.(Int128, split(part, ',')) for part in split(line, '@'))
    (; p, v)
end
function crossing(a, b)
    d = a.v[1] * b.v[2] - a.v[2] * b.v[1]
    iszero(d) && return nothing
    t = ((b.p[1] - a.p[1]) * b.v[2] - (b.p[2] - a.p[2]) * b.v[1]) // d
    a.p[1:2] + t * a.v[1:2]
end
for i in eachindex(stones), j in 1:i-1
    c = crossing(stones[i], stones[j])
    println((i, j), " ", c, " ", isnothing(c) ? "parallel" : all(7 .<= c .<= 27.0) ? round.(float(c), digits=3) : "outside")
end
buses = [(parse(Int, id), i - 1) for (i, id) in enumerate(split("7,13,x,x,59,x,31,19", ',')) if id != "x"]
t, period = foldl(buses; init=(0, 1)) do (t, period), (id, offset)
    first(x for x in Iterators.countfrom(t, period) if (x + offset) % id == 0), lcm(period, id)
end
println(t, " ", period, " ", argmin(((id, _),) -> mod(-939, id), buses))
shoelace(points) = abs(sum(imag(conj(a) * b) for (a, b) in zip(points, circshift(points, -1)))) ÷ 2
moves = [(im^parse(Int, c[end]), parse(Int, c[2:end-1], base=16)) for c in ("#70c710", "#0dc571", "#70c712", "#0dc573")]
println(shoelace(cumsum(prod.(moves))), " ", typeof(first(moves)))
