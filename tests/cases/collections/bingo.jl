# Bingo boards parsed from text, marked with masks, and scored.
input = """
7,4,9,5,11,17,23,2,0,14,21,24,10,16

22 13 17
 8  2 23
21  9 14

 7 15  0
 4 18 13
 9  8  7
"""
blocks = split(strip(input), "\n\n")
draws = parse.(Int, split(blocks[1], ','))
boards = map(blocks[2:end]) do block
    reduce(vcat, [parse.(Int, split(line))' for line in split(block, '\n')])
end
marks = [falses(size(b)) for b in boards]
won(m) = any(all(m, dims=1)) || any(all, eachrow(m))
finished = Set{Int}()
for n in draws, (i, (board, m)) in enumerate(zip(boards, marks))
    i ∈ finished && continue
    m .|= board .== n
    if won(m)
        push!(finished, i)
        println("board $i wins with $n: ", sum(board[.!m]) * n)
        display(m)
    end
end
println(boards)
