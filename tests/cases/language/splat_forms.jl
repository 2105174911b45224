f(xs...; kw...) = (xs, NamedTuple(kw))
t = (1, 2)
println(f(t..., 3, [4]..., "ab"..., (5 => 6)..., 7...), f((a = 1,)...), f(Dict(:k => 1)...), f(; Dict(:k => 1)...), f((x for x in t)...))
println([t...; 0], [t... 0], (0, t...), Int8[t...], Tuple{typeof.(t)...}, [1 2; 3 4][t...], (; zip((:a, :b), t)...), (a = 0, (b = 1,)...))
