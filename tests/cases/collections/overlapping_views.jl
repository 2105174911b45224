# An assignment between views of one array reads the old elements, and copies no more than the views hold.
using LinearAlgebra

function shifted(a, to, from)
    by_broadcast, by_copy, by_index = copy(a), copy(a), copy(a)
    view(by_broadcast, to...) .= view(by_broadcast, from...) .+ 0
    copyto!(view(by_copy, to...), view(by_copy, from...))
    by_index[to...] = view(by_index, from...)
    expected = copy(a)
    expected[to...] = a[from...]
    return by_broadcast == by_copy == by_index == expected
end

const PAIRS = [
    ((2:4, 1), (1:3, 1)), ((1:3, 1), (2:4, 1)), ((:, 2), (:, 1)), ((2, :), (:, 1)), ((4:-1:1, 2), (:, 2)),
    ((1:2:3, :), (3:-2:1, :)), (([2, 1], 1:2), (1:2, [2, 1])), ((2:5,), (1:4,)), ((2:5,), (:, 1)), ((:, 2), (3:6,)),
    ((2:3, 1, 1), (1:2, 1, 1)), ((Base.OneTo(2), 2), (2, Base.OneTo(2))), ((1:0, 1), (3:2, 1)),
    (([CartesianIndex(2, 1), CartesianIndex(1, 1)], 1), (1:2, 1)), (([2 1; 4 3],), (1:2, 1:2)),
]
for a in (reshape(collect(1:16), 4, 4), reshape(1:16, 4, 4) .% 3 .== 1)
    println(all(shifted(a, to, from) for (to, from) in PAIRS))
end

a = zeros(300, 300)
apart(x, y) = !Base.mightalias(x, y)
println(@views (apart(a[:, 1], a[:, 2]), apart(a[1:2, :], a[3:4, :]), apart(a[:, 1], a[1, :]), apart(a[1:3], a[3:4])))
println(typeof(Base.unaliascopy(view(a, 2:2:6, 3))) === typeof(view(a, 2:2:6, 3)))
println(length(parent(Base.unaliascopy(view(a, 2:2:6, 3)))) == 3)

columns = [Float64(i * j % 7) for i in 1:100, j in 1:3]
println(dot(view(columns, :, 2), view(columns, :, 3)), " ", dot(columns[2:99, 1], view(columns, 3:100, 3)))
println(norm(view(columns, :, 3)) == norm(columns[:, 3]))
