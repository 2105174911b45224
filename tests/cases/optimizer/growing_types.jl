# Recursion that could make new types without end is followed only so far, by inference and by inlining.
nest(x, n) = n == 0 ? x : nest((x,), n - 1)
fork(x, n) = n == 0 ? 1 : fork((x, x), n - 1) + fork(Ref(x), n - 1) + fork([x], n - 1)
climb(::Val{N}, n) where {N} = n == 0 ? N : climb(Val(N + 1), n - 1)
lengthen(t, n) = n == 0 ? length(t) : lengthen((t..., n), n - 1)

println(count(_ -> nest(1, 3) == (((1,),),), 1:2500), " ", nest(1, 6))
println(sum(_ -> fork(1, 1), 1:2500), " ", fork(1, 3))
println(sum(_ -> climb(Val(0), 2), 1:2500), " ", climb(Val(0), 50))
println(sum(_ -> lengthen((), 2), 1:2500), " ", lengthen((), 10))
