# Filtering candidates by the pattern of a guess.
function pattern(guess, answer)
    g, a = collect(guess), collect(answer)
    marks = 2 * (g .== a)
    rest = a[marks.==0]
    for i in findall(iszero, marks)
        j = findfirst(==(g[i]), rest)
        isnothing(j) || (marks[i] = 1; deleteat!(rest, j))
    end
    Tuple(marks)
end
words = ["crane", "crate", "trace", "react", "slate"]
table = pattern.(words, permutedims(words))
println(table[1, :], " ", words[argmax(length.(unique.(eachrow(table))))], " ", words[table[5, :].==[(0, 0, 2, 1, 2)]])
println(sum(min.(count.('a':'z', "crane"), count.('a':'z', "react"))), " ", intersect(words...), " ", map(join, zip(words...))[1])
