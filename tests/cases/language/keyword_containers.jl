f(; kw...) = kw
kw = f(a = 1, b = "s")
println(kw[:a], keys(kw), values(kw), haskey(kw, :c), get(kw, :c, 0), length(kw), NamedTuple(kw), collect(kw), isempty(f()), Dict(kw)[:b])
println(f(; Dict(:z => 1)..., z = 2)[:z], f(; [(:p, 1), (:q, 2)]...)[:q], f(; kw..., a = 5)[:a], (; kw...))
