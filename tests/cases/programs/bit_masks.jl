# Masks, wires and sets of bits.
mask = "000000000000000000000000000000X1001X"
ones_, keep = parse.(UInt64, (replace(mask, 'X' => '0'), replace(mask, 'X' => '1')); base=2)
println((42 | ones_) & keep, " ", Int(42 | ones_), " ", string(keep, base=2))
floating = 36 .- findall('X', mask)
println(sort([foldl((a, (i, bit)) -> a & ~(1 << bit) | (n >> (i - 1) & 1) << bit, enumerate(floating); init=42 | Int(ones_)) for n in 0:2^length(floating)-1]))

wires = Dict{String,Any}()
ops = Dict("AND" => &, "OR" => |, "LSHIFT" => <<, "RSHIFT" => >>)
for line in ["123 -> x", "456 -> y", "x AND y -> d", "x LSHIFT 2 -> f", "NOT x -> h", "h RSHIFT 3 -> i"]
    source, target = split(line, " -> ")
    wires[target] = split(source)
end
signal(w) = @something tryparse(UInt16, w) evaluate(wires[w]...)
evaluate(a) = signal(a)
evaluate(_, a) = ~signal(a)
evaluate(a, op, b) = ops[op](signal(a), signal(b))
println([w => signal(w) for w in sort!(collect(keys(wires)))], " ", signal("h") + 0)

letters(s) = mapreduce(c -> one(UInt32) << (c - 'a'), |, s)
println(count_ones(letters("abcx") & letters("abcy")), " ", 'a' + trailing_zeros(letters("xyz")), " ", bitstring(letters("ad"))[end-7:end])
subsets(xs) = [xs[findall(==('1'), reverse(string(m, base=2, pad=length(xs))))] for m in 0:(1<<length(xs))-1]
println(subsets([:a, :b, :c]))
secret(n) = (n = (n ⊻ 64n) % 2^24; n = (n ⊻ n ÷ 32) & 0xffffff; xor(n, n * 2048) % 16777216)
println(∘(fill(secret, 10)...)(123), " ", BitVector(digits(10, base=2)), " ", sum(2 .^ (findall(Bool[0, 1, 0, 1]) .- 1)))
