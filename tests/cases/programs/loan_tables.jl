# Interest, growth and tables of money.
using Printf
payment(principal, rate, months) = principal * rate / (1 - (1 + rate)^-months)
function schedule(principal; annual=0.06, months=4)
    due = round(payment(principal, annual / 12, months); digits=2)
    @printf("%5s %10s %10s %12s\n", "Month", "Interest", "Paid", "Balance")
    println(repeat("-", 40))
    for month = 1:months
        interest = round(principal * annual / 12, RoundNearestTiesUp, digits=2)
        principal += interest - due
        @printf("%5d %10.2f %10.2f %12.2f\n", month, interest, due, principal)
    end
end
schedule(10_000)
println("Doubling takes ", ceil(Int, log(1.07, 2)), " years; continuous: ", round(log(2) / 0.07, sigdigits=3))
prices = [5.50, 2.86]; counts = [4_000_000_000_000_000, 2]
total = sum(rationalize.(BigInt, prices) .* counts)
tax = round(total * 765 // 10000 * 100) // 100
println(total, " ", tax, " ", divrem(numerator(100(total + tax)), 100))
for (label, x) in ["tiny" => 1.5e-8, "half" => 0.5, "whole" => 100.0, "million" => 1_234_567.891, "huge" => 6.02e23]
    println(rpad(label, 8), lpad(x, 16), lpad(round(x, sigdigits=2), 10), lpad(@sprintf("%.3g", x), 10), lpad(string(Float32(x)), 14), lpad(repr(Float32(x)), 14))
end
println(trunc(19.99), " ", 19.99 ÷ 1, " ", Int(19.99 ÷ 1), " ", round(19.99 % 1, digits=2), " ", 1_000 * 1.1, " ", 3 * 0.1, " ", 1e3 == 1000, " ", 5 / 2 |> ceil)
