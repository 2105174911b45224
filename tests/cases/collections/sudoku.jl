# Backtracking over a matrix with slices and set operations.
puzzle = "530070000600195000098000060800060003400803001700020006060000280000419005000080079"
board = reshape([c - '0' for c in puzzle], 9, 9)' |> Matrix
box(i) = (3 * ((i - 1) ÷ 3) + 1) .+ (0:2)
candidates(b, i, j) = setdiff(1:9, b[i, :], b[:, j], @view b[box(i), box(j)])
function solve!(b)
    empties = findall(iszero, b)
    isempty(empties) && return true
    cell = argmin(I -> length(candidates(b, Tuple(I)...)), empties)
    for n in candidates(b, cell.I...)
        b[cell] = n
        solve!(b) && return true
    end
    b[cell] = 0
    false
end
@assert solve!(board)
display(board)
println(all(isperm, eachcol(board)), " ", all(==(45), sum(board; dims=2)), " ", allunique(board[1:3, 1:3]))
for rows in Iterators.partition(1:9, 3)
    println(join((join(board[rows[1], cols]) for cols in Iterators.partition(1:9, 3)), " | "))
end
