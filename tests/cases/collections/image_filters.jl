# Thresholds, histograms and block averages of a small image.
using Statistics
img = [round(UInt8, 127 + 120sin(i / 2) * cos(j / 3)) for i in 1:6, j in 1:6]
println(extrema(img), " ", mean(img), " ", median(img), " ", std(float.(img)) > 10)
small = [mean(img[r, c]) for r in Iterators.partition(1:6, 3), c in Iterators.partition(1:6, 2)]
display(small)
println(dropdims(mean(reshape(img, 3, 2, 2, 3), dims=(1, 3)), dims=(1, 3)) ≈ small)
pad(A) = A[clamp.(0:end+1, 1, end), clamp.(0:end+1, 1, end)]
P = pad(Int.(img))
edges = abs.(P[3:end, 2:end-1] - P[1:end-2, 2:end-1]) .> 60
foreach(r -> println(String([x ? '#' : '.' for x in r])), eachrow(edges))
histogram = zeros(Int, 4)
foreach(p -> histogram[p>>6+1] += 1, img)
println(histogram, cumsum(histogram) / length(img), " ", (0xff .- img)[1, 1:2], " ", repeat([1 2; 3 4], inner=(2, 2))[2:3, :])
