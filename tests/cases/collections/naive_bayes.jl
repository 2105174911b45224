# Classification with tables of counts, and a confusion matrix.
using LinearAlgebra, Statistics
docs = split.(["buy cheap now", "cheap pills buy", "meeting at noon", "lunch at noon now"])
y = [:spam, :spam, :ham, :ham]
vocabulary = sort(reduce(union, docs))
X = [count(==(w), d) for d in docs, w in vocabulary]
classes = unique(y)
counts = vcat([sum(X[y.==c, :], dims=1) for c in classes]...) .+ 1
loglik = log.(counts ./ sum(counts, dims=2))
predicted = classes[map(argmax, eachrow(X * loglik'))]
println(predicted, " ", mean(predicted .== y), " ", [sum((y .== a) .& (predicted .== b)) for a in classes, b in classes])
idf = log.(size(X, 1) ./ count(>(0), X; dims=1))
T = mapslices(normalize, X .* idf; dims=2)
display(round.(T * T'; digits=2))
println(vocabulary[sortperm(vec(idf))[1:3]], " ", indexin(y, classes))
