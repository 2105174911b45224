# Methods of exported functions that packages call: each line stands alone.
# tiers: auto
for f in (() -> getproperty((7, 8), 2), () -> get(2.5, 1, 0), () -> BigInt(), () -> Meta.parse("a + b", 1; greedy = false),
          () -> IOBuffer(; maxsize = 8) isa IO, () -> rationalize(Int8, 0.8f0, 0.005), () -> real.(sincospi(0.5 + 0im)),
          () -> length(current_exceptions(; backtrace = false)), () -> Sys.which("no-such-program"))
    println(try f() catch problem; typeof(problem) end)
end
