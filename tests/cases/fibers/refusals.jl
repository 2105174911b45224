# What a fiber cannot do is an error, after which the others go on.
using Core: fiber_new, fiber_resume, fiber_suspend
attempt(f) = println(try f() catch problem; sprint(showerror, problem) end)
run(f) = fiber_resume(fiber_new(f), nothing)

attempt(() -> fiber_suspend(1))
itself = fiber_new(() -> fiber_resume(itself, nothing))
attempt(() -> fiber_resume(itself, nothing))
attempt(() -> fiber_resume(itself, nothing))

@generated suspending(x) = fiber_suspend(1)
attempt(() -> run(() -> suspending(1)))

endless(n) = endless(n + 1) + 1
println(try run(() -> endless(1)) catch problem; typeof(problem) end)
attempt(() -> run(() -> eltype(map(string, Int[]))))
