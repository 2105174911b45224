# Objects that only the machine code of a suspended fiber holds survive collections.
using Core: fiber_new, fiber_resume, fiber_suspend

mutable struct Tally
    total::Int
end
function accumulate_all(turns)
    tally = Tally(0)
    names = String[]
    for turn in 1:turns
        tally.total += fiber_suspend(turn)::Int
        turn % 1000 == 0 && push!(names, string(turn))
    end
    return tally.total, names
end
function main(turns)
    fibers = [fiber_new(() -> accumulate_all(turns)) for _ in 1:3]
    for turn in 0:turns, (number, fiber) in enumerate(fibers)
        turn % 500 == 0 && (GC.gc(); [Tally(-1) for _ in 1:100])
        is_done, result = fiber_resume(fiber, number)
        is_done && println(result)
    end
end
main(3000)
