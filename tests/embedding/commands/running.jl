# Commands run with their streams connected to the script, to files and to each other.
function attempt(f)
    try
        println(repr(f()))
    catch error
        println(nameof(typeof(error)), ": ", chomp(sprint(showerror, error)))
    end
end

hostile = "a b; echo \$HOME `x` * 'q\""
println("before")
run(`printf '[%s]\n' $hostile $(1:2).txt`)
println("after")
attempt(() -> run(`sh -c 'exit 3'`))
attempt(() -> run(ignorestatus(`sh -c 'exit 3'`)).exitcode)
attempt(() -> run(pipeline(`sh -c 'exit 3'`, `sh -c 'exit 4'`)))
attempt(() -> run(`no-such-program a`))
attempt(() -> run(``))
attempt(() -> run(`echo $("\0")`))
attempt(() -> (success(`echo hidden`), success(`false`)))
attempt(() -> (read(`echo a`), readchomp(`echo a`), readlines(`printf 'a\r\nb'`), [line for line in eachline(`echo c`)]))
attempt(() -> readlines(`sh -c 'echo a; exit 1'`))
attempt(() -> read(pipeline(IOBuffer("b\na\n"), `cat`, `sort`), String))
attempt(() -> read(`echo a` & `echo a`, String))
attempt(() -> read(pipeline(`sh -c 'echo a >&2'`; stderr = `cat`), String))

attempt(() -> read(setenv(`/bin/sh -c 'echo $A$HOME'`, "A" => 1), String))
attempt(() -> withenv(() -> read(addenv(`sh -c 'echo $A$B'`, "B" => 2), String), "A" => 1))
attempt(() -> read(Cmd(`sh -c 'pwd -P'`; dir = "/"), String))

both = IOBuffer()
run(pipeline(`sh -c 'echo a; echo b >&2; echo c'`; stdout = both, stderr = both))
attempt(() -> String(take!(both)))

mktempdir() do folder
    path = joinpath(folder, "a file")
    run(pipeline(`echo a`, path))
    run(pipeline(`echo b`; stdout = path, append = true))
    open(path, "a") do io
        println(io, "c")
        flush(io)
        run(pipeline(`echo d`, io))
        redirect_stdout(() -> run(`echo e`), io)
    end
    attempt(() -> read(pipeline(path, `cat`), String))
end

pipe = Pipe()
process = run(pipeline(`echo a`; stdout = pipe); wait = false)
close(pipe.in)
attempt(() -> (read(pipe, String), success(process)))

process = open(`cat`, "r+")
println(process, "ping")
attempt(() -> (readline(process), process_running(process), getpid(process) != getpid()))
close(process.in)
attempt(() -> (eof(process), wait(process), process))
attempt(() -> open(io -> println(io, "written"), `cat`, "w", stdout))
attempt(() -> open(io -> 1, `echo unread`))
attempt(() -> open(io -> write(io, "a"^2^20), `true`, "w"))

process = run(`sleep 1000`; wait = false)
waiter = @async success(process)
yield()
attempt(() -> (process, istaskdone(waiter)))
kill(process)
attempt(() -> (fetch(waiter), process, process.termsignal, Base.process_signaled(process)))

pipe = Pipe()
redirect_stdout(() -> (println("a"); flush(stdout); run(`echo b`); println("c")), pipe)
close(pipe.in)
attempt(() -> read(pipe, String))
before = stdout
reader, writer = redirect_stdout()
text = @async read(reader, String)
print("a"^200_000)
redirect_stdout(before)
close(writer)
attempt(() -> length(fetch(text)))
attempt(() -> try run(`no-such-program`) catch error error.code == Base.UV_ENOENT end)

# Each stream holds far more than a pipe does.
large = "0123456789\n"^100_000
errors = IOBuffer()
copied = read(pipeline(`tee /dev/stderr`; stdin = IOBuffer(large), stderr = errors), String)
attempt(() -> (copied == large, String(take!(errors)) == large))
attempt(() -> (basename(Sys.which("sh")), Sys.which("no-such-program")))
