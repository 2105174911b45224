# Streams in memory that can't seek, that are half closed, or that one task writes and another reads.
# tiers: auto
outcome(f) = try f() catch problem; typeof(problem) end
pipe = PipeBuffer()
write(pipe, "abc")
println(outcome(() -> seek(pipe, 0)), " ", read(skip(pipe, 1), String), " ", IOBuffer("ab"))
io = IOBuffer()
write(io, "left")
closewrite(io)
println(outcome(() -> write(io, "more")), " ", read(seekstart(io), String))

stream = Base.BufferStream()
reader = @async readlines(stream)
for word in ("one", "two")
    println(stream, word)
    yield()
end
close(stream)
println(fetch(reader), " ", eof(stream))
