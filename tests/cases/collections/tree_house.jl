# Looking along rows and columns through reversed views.
trees = mapreduce(l -> parse.(Int, split(l, ""))', vcat, ["30373", "25512", "65332", "33549", "35390"])
sightlines(t, i, j) = @views (t[i, j-1:-1:begin], t[i, j+1:end], t[i-1:-1:begin, j], t[i+1:end, j])
visible = [any(l -> all(<(trees[I]), l), sightlines(trees, I.I...)) for I in CartesianIndices(trees)]
score(I) = prod(l -> something(findfirst(>=(trees[I]), l), length(l)), sightlines(trees, Tuple(I)...))
println(sum(visible), " ", findmax(score, CartesianIndices(trees)), " ", maximum(score.(keys(trees))))
tallest = accumulate(max, trees; dims=2)
display(tallest .== trees)
function tilt!(g)
    for col in eachcol(g)
        walls = [0; findall(==('#'), col); length(col) + 1]
        for (a, b) in zip(walls, walls[2:end])
            sort!(@view(col[a+1:b-1]), rev=true)
        end
    end
    g
end
g = permutedims(stack(["O..#", ".#O.", "O.OO", ".O.."]))
println(join.(eachrow(tilt!(g))), sum(I -> size(g, 1) + 1 - I[1], findall(==('O'), g)))
galaxies = findall(g .== '#')
blank = findall(r -> '#' ∉ r, eachrow(g))
println(galaxies, blank, sum(abs.(Tuple(galaxies[1] - galaxies[2]))))
extrapolate(v) = all(iszero, v) ? 0 : v[end] + extrapolate(diff(v))
println(extrapolate.([[0, 3, 6, 9], [10, 13, 16, 21, 30, 45]]), cumsum(cumsum(trees, dims=1), dims=2)[end])
