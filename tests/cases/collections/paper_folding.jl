# Folding, rotating and printing pictures held in matrices.
dots = [(6, 10), (0, 14), (9, 10), (0, 3), (10, 4), (4, 11), (6, 0), (6, 12), (4, 1), (0, 13), (10, 12), (3, 4), (3, 0), (8, 4), (1, 10), (2, 14), (8, 10), (9, 0)]
paper = zeros(Bool, maximum(last, dots) + 1, maximum(first.(dots)) + 1)
for (x, y) in dots
    paper[y+1, x+1] = true
end
fold(p, dim, at) = selectdim(p, dim, 1:at) .| reverse(selectdim(p, dim, at+2:size(p, dim)); dims=dim)
paper = fold(fold(paper, 1, 7), 2, 5)
render(p) = join(join.(eachrow(ifelse.(p, '#', '.'))), '\n')
println(render(paper), "\n", count(paper))
println(render(rotr90(paper)[1:2, :]))
chars = fill(' ', 3, 7)
chars[2, 2:end-1] = collect("hello")
chars[[1, end], :] .= '-'
chars[:, [begin, end]] .= '|'
println.(String.(eachrow(chars)))
println(replace(chars, '-' => '=')[1, :], String(vec(permutedims(chars)))[8:14])
spiral(m, n, s=1) = m == 0 ? zeros(Int, 0, n) : vcat((s:s+n-1)', rotr90(spiral(n, m - 1, s + n)))
display(spiral(4, 4))
life(g) = (n = sum(circshift(g, (i, j)) for i in -1:1, j in -1:1) - g; @. (n == 3) | (g & (n == 2)))
g = falses(5, 5)
g[3, 2:4] .= true
display(life(g))
padded = zeros(Int, size(g) .+ 2)
padded[2:end-1, 2:end-1] = g
println([sum(padded[i:i+2, j:j+2]) for i in 1:2:5, j in 1:2:5])
