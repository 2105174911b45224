fact(n, acc = one(n)) = n <= 1 ? acc : fact(n - 1, acc * n)
g(x::T, y::T = zero(T); z::T = one(T)) where {T} = (x, y, z)
h(::Type{T} = Int; n = T(3)) where {T} = n
println(fact(5), g(1.0), h(), h(Float32))
