# Hot code runs compiled under the debugger, and still misses no breakpoint.
# tiers: auto
using Debugger

rare(i) = i
work(i) = i == 30_000 ? rare(i) : 0
plain(i) = i % 2

function drive(f, n)
    total = 0
    for i in 1:n
        total += f(i)
    end
    return total
end

function report(stop)
    println(stop.reason, ": ", join((nameof(frame) for frame in frames(stop)[1:end-1]), ", "), " ", locals(stop.frame))
    return :continue
end

# What names the function keeps its frames.
breakpoint!(rare)
println(debug(report, () -> drive(work, 40_000)))

# Nothing shows that this leads there.
const TABLE = Any[plain, rare]
indirect(i) = TABLE[1 + (i == 30_000)](i)
println(debug(report, () -> drive(indirect, 40_000)))

# A breakpoint that is set at a stop holds in code that has been compiled.
function twice()
    drive(plain, 40_000)
    rare(0)
    drive(plain, 40_000)
end
debug(twice) do stop
    nameof(stop.frame) === :rare && breakpoint!(plain; condition = "i == 20_000")
    return report(stop)
end
foreach(remove!, breakpoints())

# Compiled code keeps no variables, unless it is told to.
divide(i) = 1 ÷ (i - 30_000)
for compiles in (true, false)
    compile_hot_code!(compiles)
    try
        debug(report, () -> drive(divide, 40_000))
    catch exception
        println(exception)
    end
end
