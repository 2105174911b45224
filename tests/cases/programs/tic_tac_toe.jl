# Plays a game by minimax on a board that is a string.
const LINES = [1:3, 4:6, 7:9, 1:3:7, 2:3:8, 3:3:9, 1:4:9, 3:2:7]
winner(board) = (i = findfirst(l -> board[l] in ("XXX", "OOO"), LINES); i === nothing ? nothing : board[first(LINES[i])])
place(board, i, mark) = board[1:i-1] * mark * board[i+1:end]
other(mark) = only(setdiff("XO", mark))
const MEMO = Dict{String,Tuple{Int,Int}}()
function best(board, mark)
    get!(MEMO, board) do
        isnothing(winner(board)) || return (-1, 0)
        free = findall(isspace, board)
        isempty(free) ? (0, 0) : maximum(i -> (-first(best(place(board, i, mark), other(mark))), i), free)
    end
end
let board = "X   O    ", mark = 'X'
    while (move = best(board, mark)[2]) > 0
        board, mark = place(board, move, mark), other(mark)
    end
    println(join((join(row, " | ") for row in Iterators.partition(board, 3)), "\n" * "-"^9 * "\n"))
    println(something(winner(board), "draw"), " ", length(MEMO))
end
square(s) = (s[1] - 'a' + 1, parse(Int, s[2]))
notation((file, rank)) = ('a':'h')[file] * string(rank)
println([notation(square("b1") .+ d) for d in ((1, 2), (-1, 2), (2, 1), (-2, 1)) if all(1 .<= square("b1") .+ d .<= 8)])
