# A type that grows without end is refused at the stated depth, however it is made.
# tiers: auto interp
attempt(f) = println(try f() catch problem; sprint(showerror, problem) end)
by_call(x) = by_call((x,))
by_name(x) = by_name((; x))
by_keyword(; options...) = by_keyword(inner = values(options))
by_closure(f) = by_closure(() -> f)
function in_loop(turns)
    x = ()
    for _ in 1:turns
        x = (x,)
    end
    return "made"
end
attempt(() -> by_call(1))
attempt(() -> by_name(1))
attempt(by_keyword)
attempt(() -> by_closure(1))
attempt(() -> in_loop(900))
attempt(() -> (global kept = 1; for _ in 1:5000; global kept = (kept,); end))
