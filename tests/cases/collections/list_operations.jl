# List functions written against generic iteration, with the edge cases that their tests try.
append(xs, ys) = [xs..., ys...]
concat(lists) = foldl(append, lists; init=[])
myfilter(f, xs) = [x for x in xs if f(x)]
mylength(xs) = sum(_ -> 1, xs; init=0)
myreverse(xs) = foldl((acc, x) -> pushfirst!(acc, x), xs; init=similar(xs, 0))
println(append([], []), append([1], [2.5]), concat([[1, 2], [], [[3]]]), myfilter(isodd, 1:5), mylength([]), myreverse([[1], [2, 3]]))
function sublist(a, b)
    within(x, y) = any(i -> view(y, i:i+length(x)-1) == x, 1:length(y)-length(x)+1)
    a == b ? :equal : within(a, b) ? :sublist : within(b, a) ? :superlist : :unequal
end
println(sublist.([[], [1, 2], [0, 1, 2], [1, 3]], [[], [0, 1, 2], [], [1, 2, 3]]))
function all_your_base(ds, from, to)
    (from < 2 || to < 2 || any(d -> !(0 <= d < from), ds)) && throw(DomainError(ds))
    reverse(digits(sum(ds .* from .^ (length(ds)-1:-1:0); init=0), base=to))
end
println(all_your_base([1, 0, 1], 2, 10), all_your_base([], 2, 10), all_your_base([3, 46, 60], 97, 73))
largest_product(s, n) = maximum(prod(parse.(Int, collect(s[i:i+n-1])); init=1) for i in 1:length(s)-n+1)
println(largest_product("1027839564", 3), " ", largest_product("123", 0))
luhn(s) = (d = reverse!([c - '0' for c in s if c != ' ']); d[2:2:end] .*= 2; d[d.>9] .-= 9; sum(d) % 10 == 0)
println(luhn.(["4539 3195 0343 6467", "8273 1232 7352 0569"]))
handshake(n) = (n & 16 > 0 ? reverse : identity)(["wink", "blink", "close", "jump"][(n .& (1 .<< (0:3))) .> 0])
println(handshake.([0, 3, 19]))
