# Coordinate compression, and polygons as matrices.
rects = [(x=0:4, y=0:3), (x=2:6, y=1:5), (x=10:11, y=0:1)]
xs = sort(unique(Iterators.flatmap(r -> extrema(r.x), rects)))
ys = sort(union((extrema(r.y) for r in rects)...))
covered = falses(length.((xs, ys)) .- 1)
for (; x, y) in rects
    covered[searchsortedfirst(xs, first(x)):searchsortedfirst(xs, last(x))-1, searchsortedfirst(ys, first(y)):searchsortedfirst(ys, last(y))-1] .= true
end
println(xs, ys, diff(xs)' * covered * diff(ys))
polygon = [0 4 4 0; 0 0 3 3]
x, y = eachrow(polygon)
println(abs(sum(x .* circshift(y, -1) - y .* circshift(x, -1))) / 2, " ", sum(sqrt, sum(abs2, diff([polygon polygon[:, 1]], dims=2), dims=1)))
println(([0 -1 1; 1 0 2; 0 0 1] * [polygon; ones(Int, 1, 4)])[1:2, :])
