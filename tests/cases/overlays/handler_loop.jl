# A loop through an exception handler would never poll for limits, so it is refused.
guarded(x) = try sqrt(x) catch; error("again") end

ir = code_lowered(guarded, (Float64,))[1]
catcher = first(handler(b) for b in blocks(ir) if handler(b) !== nothing)
handler!(catcher, catcher)
evalir(ir, guarded, -1.0)
