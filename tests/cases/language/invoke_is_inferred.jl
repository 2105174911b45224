# `invoke` is resolved from the types of its call, and sees later definitions.
describe(x::Integer; loud = false) = loud ? 2x : x
describe(x::Int) = invoke(describe, Tuple{Integer}, x; loud = true) + 1
spread(xs::Number...) = length(xs)
spread(::Int, ::Int) = 0
total(n) = sum(i -> describe(i) + invoke(spread, Tuple{Vararg{Number}}, i, i), 1:n)
println(total(5000), typeof(map(describe, Int[])))
describe(x::Integer; loud = false) = 0
println(total(5000))
println(try invoke(describe, Tuple{String}, 1) catch e typeof(e) end)
println(try invoke(describe, Tuple{Real}, 1) catch e typeof(e) end)
