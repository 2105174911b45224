# Stepping, breakpoints and exceptions, through the debugger's own functions.
# tiers: auto jit
using Debugger

function inner(x)
    y = 2x
    return y + 1
end

function outer(v; offset = 10)
    total = offset
    foreach(v) do x
        total += inner(x)
    end
    @with CountCalls() begin
        total += 1
    end
    return total
end

function fails(n)
    half = n ÷ 2
    try
        error("at $half")
    finally
        half = 0
    end
end

function recovers()
    try
        fails(4)
    catch
        return :recovered
    end
end

function session(f, commands...; options...)
    waiting = collect(Symbol, commands)
    result = debug(f; options...) do stop
        places = join(frames(stop), ", ")
        println(stop.reason, " in ", replace(places, " at debugger_steps.jl" => ""), " ", locals(stop.frame), stop.returned === nothing ? "" : " $(stop.returned)")
        return isempty(waiting) ? :continue : popfirst!(waiting)
    end
    foreach(remove!, breakpoints())
    println("=> ", result)
end

breakpoint!(outer)
session(() -> outer([1]), :step_over, :step_in, :step_in, :step_out, :step_out, :step_over, :step_over, :step_over)

breakpoint!(@__FILE__, 5; condition = "x == 2")
session(() -> outer([1, 2, 3]))

breakpoint!(inner)
session(() -> fetch(@async inner(7)), :step_over, :quit)

session(recovers)
stop_at_throws!(:all)
session(recovers, :step_over)
stop_at_throws!(:uncaught)
try
    session(() -> fails(6))
catch exception
    println(exception)
end

breakpoint!(inner)
debug(() -> inner(4)) do stop
    println(evaluate(stop.frame, "[inner(x + i) for i in 1:2]"), " ", evaluate(stop.frame, "kept = x"), " ", @eval kept)
    for code in ("x = 1", "y", "1 +")
        println(try evaluate(stop.frame, code) catch exception typeof(exception) end)
    end
    return :continue
end

# The library catches the first attempt, and leaves no frame of it behind.
attempts = Ref(0)
flaky() = (attempts[] += 1) < 2 ? error("not yet") : inner(1)
session(retry(flaky; delays = [0.0]))

# The overlays of the program stay in force.
using Derivatives
breakpoint!(inner)
println(debug(stop -> :step_in, () -> (derivative(inner, 1.0), @with(Mock(inner => abs), outer([-3])))))
