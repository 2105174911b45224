# `Broadcasted` has Julia's parameters `{Style, Axes, F, Args}`, and `instantiate` and `flatten` take it.
# tiers: auto
tree = Broadcast.broadcasted(+, [1, 2], Broadcast.broadcasted(*, [3, 4], 2))
println(tree isa Broadcast.Broadcasted{Broadcast.DefaultArrayStyle{1},Nothing,typeof(+)})
println(Broadcast.instantiate(tree)[2])
println(Broadcast.flatten(tree).args)
