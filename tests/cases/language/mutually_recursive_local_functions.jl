function parity(n)
    even(k) = k == 0 || odd(k - 1)
    odd(k) = k != 0 && even(k - 1)
    even(n)
end
println(parity(10), parity(7))
