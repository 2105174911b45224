# More tasks than stacks, each suspended at another depth, keep their frames and their objects.
function dive(depth, trail)
    depth == 0 && return (yield(); GC.gc(false); yield(); 0)
    mine = string(trail, depth % 7)[max(1, end - 5):end]
    below = dive(depth - 1, mine)
    depth % 50 == 0 && yield()
    return below + parse(Int, mine)
end
println(sum(fetch, [@async dive(10n, "1") for n in 1:40]))
