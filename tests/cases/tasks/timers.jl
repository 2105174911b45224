# Timers ring in the order of their times, once or again and again.
attempt(f) = println(try f() catch e; typeof(e) end)
order = Channel{Int}(3)
timers = [Timer(_ -> put!(order, n), seconds) for (n, seconds) in ((2, 600), (0, 0), (1, 0.01))]
println([take!(order) for _ in 1:2])
foreach(close, timers)
ticks = Ref(0)
done = Base.Event()
ticker = Timer(timer -> (ticks[] += 1) == 3 && (close(timer); notify(done)), 0; interval = 0.002)
wait(done); sleep(0.02)
println(ticks[], " ", isopen(ticker))
once = Timer(0.001)
sleep(0.02)
println(isopen(once))
attempt(() -> wait(once)); attempt(() -> wait(once))
distant = Timer(600)
waiter = @async try wait(distant) catch e; typeof(e) end
yield(); close(distant)
println(fetch(waiter))
attempt(() -> Timer(-1)); attempt(() -> sleep(-1)); attempt(() -> timedwait(() -> false, 0.01; pollint = 0.002))
flag = Ref(false)
@async (sleep(0.01); flag[] = true)
while !flag[]; yield() end
println("a busy task lets a timer ring")
