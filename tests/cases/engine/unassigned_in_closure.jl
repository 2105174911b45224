# A captured variable that was never assigned is still undefined after a loop has become hot, and after a side exit.
describe(x) = println("got ", typeof(x))
function captured(turns)
    local never
    return (function ()
        for turn in turns
        end
        describe(never)
    end)()
end
function after_side_exit(items)
    isempty(items) && (found = 0)
    total = 0
    for item in items
        total += item
    end
    return total > 100 ? found : total
end
attempt(f) = println(try f() catch problem; nameof(typeof(problem)) end)
attempt(() -> captured(1:1750))
for _ in 1:3000
    after_side_exit(Any[1, 2, 3])
end
attempt(() -> after_side_exit(Any[1, 2.5]))
attempt(() -> after_side_exit(Any[1, 200.5]))
