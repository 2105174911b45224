# Fractions of big integers come out in lowest terms, as those of small ones do.

fractions = [n // d for n in -6:6 for d in (0, 1, 4, 6, 9) if (n, d) != (0, 0)]

outcome(op, x, y) = try
    result = op(x, y)
    (numerator(result), denominator(result))
catch problem
    nothing
end

for op in (+, -, *, /)
    println(op, " ", count(outcome(op, x, y) != outcome(op, big(x), big(y)) for x in filter(isfinite, fractions), y in fractions))
end

println(sum(big(1) // k for k in 1:60))
