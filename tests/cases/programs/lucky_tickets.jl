# Digits, palindromes and checksums of numbers as strings and as vectors.
ispal(n) = (s = string(n); s == reverse(s))
palindromes(lo, hi) = [(a * b, (a, b)) for a in lo:hi for b in a:hi if ispal(a * b)]
println(extrema(palindromes(10, 99)))
sorted(n; rev=false) = parse(Int, join(sort(digits(n, pad=4); rev)))
steps(n) = n == 6174 ? 0 : 1 + steps(sorted(n, rev=true) - sorted(n))
println(steps(3524), " ", count(n -> sum(digits(n, pad=4)[1:2]) == sum(digits(n, pad=4)[3:4]), 0:9999))
pandigital(xs...) = String(sort(collect(string(xs...)))) == "123456789"
println(pandigital(39, 186, 7254), " ", prod(join(1:500)[10^k] - '0' for k in 0:3))
root(n) = n < 10 ? n : root(sum(c -> Int(c) - 48, "$n"))
println(root(393900588225), " ", parse(Int, reverse(string(1200))), " ", parse.(Int, split("1234", "")), " ", [parse(Int, c) for c in "90"], " ", Int.(codeunits("12") .- 0x30))
iban(s) = (t = filter(!isspace, s); parse(BigInt, join(parse.(Int, collect(t[5:end] * t[1:4]), base=36))) % 97 == 1)
println(iban("GB82 WEST 1234 5698 7654 32"), " ", string(255, base=36), " ", parse(Int, "zz", base=36), " ", string(-10, base=3), " ", digits(255, base=16), " ", lpad(string(5, base=2), 8, '0'))
balanced(n) = n == 0 ? "" : balanced(fld(n + 1, 3)) * ("0", "+", "-")[mod(n, 3)+1]
println(balanced.((523, -436)), " ", isdigit.(collect("a1")), " ", sum(isdigit, "a12"), " ", ndigits.((0, 9, 10, -10)), " ", 12345 ÷ 10^2 % 10)
column(n) = n == 0 ? "" : column((n - 1) ÷ 26) * Char('A' + (n - 1) % 26)
println(column.([1, 26, 27, 703]), " ", foldl((n, c) -> 26n + (c - '@'), "AAA", init=0))
