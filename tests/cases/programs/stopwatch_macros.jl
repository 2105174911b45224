# Timing and retrying code, with results that don't depend on the clock.
t0 = time()
result = @timed sum(i^2 for i in 1:1000)
println(result.value, " ", result.time >= 0, " ", keys(result)[1:3])
value, seconds = @timed (sleep(0.01); :done)
println(value, " ", seconds >= 0.01, " ", time() > t0, " ", time_ns() isa UInt64)
redirect_stdout(devnull) do
    @time sqrt(2)
    @time "labelled" sqrt(2)
    @showtime sqrt(2)
    @timev sqrt(2)
end
attempts = Ref(0)
flaky() = (attempts[] += 1) < 3 ? error("try again") : "worked after $(attempts[])"
println(retry(flaky, delays=fill(0.001, 5))())
println(sizeof(zeros(100)), " ", sizeof("héllo"))
println(VERSION >= v"1.6" ? "modern" : "old", " ", Sys.WORD_SIZE, " ", Int === Int64)
