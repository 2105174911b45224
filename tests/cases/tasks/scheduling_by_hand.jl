# `schedule`, `wait`, `yield` and `yieldto` pass values between tasks.
attempt(f) = println(try repr(f()) catch e; sprint(showerror, e) end)
echo = @async [wait(), wait()]
yield(); schedule(echo, 1); yield(); yield(echo, 2)
println(fetch(echo))
main = current_task()
counter = Task(() -> foldl((sum, _) -> sum + yieldto(main, sum), 1:10; init = 0))
replies = [yieldto(counter, step) for step in 1:4]
println(replies)
attempt(() -> schedule(echo))
attempt(() -> schedule(@async 1))
attempt(() -> wait(current_task()))
attempt(() -> yield(current_task()))
never = Task(() -> println("ran"))
schedule(never, ErrorException("stopped"); error = true)
wait(never; throw = false)
println(never.state, " ", never.exception, " ", istaskstarted(@task 1), " ", fetch(3))
