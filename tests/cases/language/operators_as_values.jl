println((+)(1, 2, 3), (-)(1), map(-, (1, 2)), (==(2))(2), (!iszero)(1), (sqrt ∘ abs)(-4), 4 |> sqrt |> Int)
const ⊕ = +
±(a, b) = (a - b, a + b)
println(1 ⊕ 2, 5 ± 1, √16, ∛27.0)
let + = *
    println(3 + 4)
end
