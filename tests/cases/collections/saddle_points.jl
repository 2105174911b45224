# An exercise with its tests: empty and ragged inputs, and comparison of results of mixed types.
using Test
saddlepoints(M) = isempty(M) ? [] : sort(Tuple.(findall((M .== maximum(M, dims=2)) .& (M .== minimum(M, dims=1)))))
function matrix(text)
    m = mapreduce(l -> permutedims(parse.(Int, split(l))), vcat, split(text, "\n"))
    collect.(eachrow(m)), collect.(eachcol(m))
end
function transpose_strings(rows)
    isempty(rows) && return rows
    widths = reverse(accumulate(max, reverse(length.(rows))))
    padded = rpad.(rows, widths)
    [join(r[i] for r in padded if i <= length(r)) for i in 1:first(widths)]
end
@test saddlepoints([9 8 7; 5 3 2; 6 6 7]) == [(2, 1)]
@test saddlepoints([]) == []
@test saddlepoints([1 2 3; 3 1 2; 2 3 1]) == []
@test saddlepoints([2; 1; 4; 1;;]) == [(2, 1), (4, 1)]
@test matrix("1") == ([[1]], [[1]])
@test matrix("1 2\n3 4") == ([[1, 2], [3, 4]], [[1, 3], [2, 4]])
@test transpose_strings([]) == []
println(transpose_strings(["AB", "C", "DEF"]), saddlepoints([4 5 4; 3 5 5; 1 5 4]))
