# Elementary automata, and other things done with bits and digits.
function automaton(rule, width, steps)
    table = digits(Bool, rule, base=2, pad=8)
    history = falses(steps, width)
    history[1, cld(width, 2)] = 1
    for t in 2:steps
        row = history[t-1, :]
        history[t, :] = table[1 .+ 4circshift(row, 1) + 2row + circshift(row, -1)]
    end
    history
end
H = automaton(30, 11, 5)
foreach(println ∘ join, eachrow(map(b -> b ? '█' : '·', H)))
println(sum(H, dims=2)', " ", findfirst.(eachrow(H)), " ", H[end, :] |> typeof, " ", H[1:2, 5:7], " ", map(&, H[1, :], H[2, :]) == H[1, :])
truth = [(a, b, a ⊻ b) for a in (false, true) for b in (false, true)]
println(truth, " ", reduce(hcat, collect.(truth)), " ", all(splat(xor), Iterators.zip([true, false], [false, true])))
gray(n) = n == 0 ? [""] : ["0" .* gray(n - 1); "1" .* reverse(gray(n - 1))]
println(gray(2), parse.(Int, gray(3); base=2), count_ones.(0:7))
kaprekar(n) = (d = sort(digits(n, pad=4)); sum(d .* 10 .^ (0:3)) - foldl((a, b) -> 10a + b, d))
println(accumulate((n, _) -> kaprekar(n), 1:3, init=3524), filter(n -> n == sum(digits(n) .^ ndigits(n)), 100:999))
look_and_say(v) = (cuts = [0; findall(!iszero, diff(v)); length(v)]; vec([diff(cuts) v[cuts[2:end]]]'))
println(join.(accumulate((v, _) -> look_and_say(v), 1:4; init=[1])))
allergies = BitSet(findall(digits(Bool, 34, base=2)))
println(allergies, " ", 2 in allergies, " ", (:eggs, :nuts, :fish, :berry, :tomato, :cocoa)[collect(allergies)])
