# What belongs to a task, and what it inherits.
using Base.ScopedValues, Logging
const DEPTH, NAME = ScopedValue(0), ScopedValue{String}()
descend(n) = n == 0 ? DEPTH[] : fetch(@with DEPTH => DEPTH[] + 1 @async descend(n - 1))
println(descend(4), " ", DEPTH[], " ", isassigned(NAME), " ", ScopedValues.get(NAME), " ", with(() -> repr(NAME), NAME => "a", DEPTH => 2.0))
println(try NAME[] catch e; typeof(e) end, " ", try with(() -> error(), DEPTH => 1) catch; DEPTH[] end)
seen = [@async with(() -> (yield(); DEPTH[]), DEPTH => n) for n in 1:3]
println(fetch.(seen))
quiet = with_logger(() -> @async((yield(); current_logger() isa NullLogger)), NullLogger())
println(current_logger() isa NullLogger, " ", fetch(quiet))
task_local_storage(:level, 1)
println(task_local_storage(() -> task_local_storage(:level), :level, 2), " ", task_local_storage(:level))
made = Ref(0)
const shared = OncePerProcess{Int}(() -> (yield(); made[] += 1))
const own = OncePerTask{Int}(() -> made[] += 10)
println(fetch.([@async(shared()) for _ in 1:3]), fetch.([@async((own(), own())) for _ in 1:2]))
