if true
    f() = 1
    struct S; x; end
    const K = S(f())
else
    f() = 2
end
println(f(), K)
for T in (Int, Float64)
    global g(::T) = T
end
println(g(1), g(1.0))
let T = String
    Base.zero(::Type{S}) = S(T)
end
println(zero(S))
