# A `BitArray` agrees with an array of `Bool`s at every length and offset around the edges of its words.
# tiers: auto
pattern(n, seed) = Bool[isodd(count_ones(i * seed + i ÷ 7)) for i in 1:n]
same(bits, plain) = bits isa BitArray && bits == BitArray(plain) && collect(bits) == plain && count(bits) == count(plain)

function queries(plain)
    bits, n = BitArray(plain), length(plain)
    whole = (count, sum, any, all, findfirst, findlast, findall, v -> findfirst(!, v), v -> all(iszero, v))
    return all(f -> f(bits) == f(plain), whole) &&
        all(i -> findnext(bits, i) == findnext(plain, i) && findprev(!, bits, i) == findprev(!, plain, i), 1:9:n)
end

function edits(plain)
    n, third = length(plain), length(plain) ÷ 3
    changes = (v -> push!(v, true), v -> pushfirst!(v, true), v -> insert!(v, third + 1, true), v -> append!(v, v),
        v -> deleteat!(v, third+1:n-third), v -> deleteat!(v, 1:2:n), v -> resize!(v, third), v -> fill!(v, true),
        v -> copyto!(v, third + 1, v, 1, n - third), v -> copyto!(v, 1, v, third + 1, n - third),
        v -> (v[third+1:n-1] .= true; v), v -> (splice!(v, 1:third, [true, false]); v), v -> v[third+1:n])
    return all(change -> same(change(BitArray(plain)), change(copy(plain))), changes)
end

function logic(a, b)
    x, y = BitArray(a), BitArray(b)
    shifted(k) = Bool[get(a, i - k, false) for i in eachindex(a)]
    return same(x .& .!y, a .& .!b) && same(x .== y .| true, a) && same(map(xor, x, y), a .!= b) &&
        same(copy(x) .= a .< b, a .< b) && same([x; y], [a; b]) && all(k -> same(x >> k, shifted(k)), (-70, -1, 0, 3, 64))
end

for n in (0, 1, 63, 64, 65, 200)
    a, b = pattern(n, 3), pattern(n, 11)
    println(n, ": ", (queries(a), queries(fill(true, n)), queries(fill(false, n)), edits(a), logic(a, b)))
end

grid = falses(3, 30)
grid[2, 25] = vec(grid)[1] = true
println(findall(grid), " ", sizeof(grid), " ", sum(grid; dims = 2), " ", typeof(grid .| trues(3)))

stream = IOBuffer()
println(write(stream, grid), " ", read!(seekstart(stream), falses(3, 30)) == grid)
for refused in (() -> falses(-1), () -> grid[91], () -> push!(falses(2), 2), () -> findnext(falses(3), 0))
    println(try refused() catch problem typeof(problem) end)
end
