# Shapes dropped into a growing board.
shapes = [trues(1, 3), BitMatrix([0 1; 1 1]), trues(2, 2)]
board = falses(0, 4)
for (shape, x) in zip(Iterators.cycle(shapes), [1, 3, 1, 2, 1])
    h, w = size(shape)
    global board = [board; falses(h, 4)]
    y = size(board, 1) - h + 1
    while y > 1 && !any(board[y-1:y+h-2, x:x+w-1] .& shape)
        y -= 1
    end
    board[y:y+h-1, x:x+w-1] .|= shape
    board = board[vec(any(board, dims=2) .& .!all(board, dims=2)), :]
end
display(reverse(board; dims=1))
println([something(findlast(c), 0) for c in eachcol(board)], " ", length(unique(rotl90(shapes[2], k) for k in 0:3)))
