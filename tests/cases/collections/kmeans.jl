# Clustering columns of a matrix around centres.
using Statistics, LinearAlgebra
points = [1.0 1.5 3.0 5.0 3.5 4.5 3.5; 1.0 2.0 4.0 7.0 5.0 5.0 4.5]
function kmeans(X, centers)
    labels = zeros(Int, size(X, 2))
    while true
        D = [norm(p - c) for p in eachcol(X), c in eachcol(centers)]
        new = vec(getindex.(argmin(D, dims=2), 2))
        new == labels && return labels, centers
        labels = new
        centers = hcat((mean(X[:, labels .== k], dims=2) for k in axes(centers, 2))...)
    end
end
labels, centers = kmeans(points, points[:, [1, 4]])
@show labels
display(centers)
groups = [findall(labels .== k) for k in unique(labels)]
@show groups length.(groups)
@show sortperm(vec(sum(abs2, points .- [3, 4]; dims=1)))[1:3]
println(sortslices(points, dims=2, by=c -> -c[2]))
onehot = labels .== (1:2)'
@show size(onehot) sum(onehot, dims=1) points * onehot
@show mean(eachcol(points)) ≈ vec(mean(points; dims=2))
