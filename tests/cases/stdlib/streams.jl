# Reading and writing buffers: lines, marks, bytes and pipes.
io = IOBuffer("a\nb\r\nc")
@show readline(io) readline(io; keep = true) eof(io) read(io, String) readline(io) eof(io)
io = IOBuffer("abc def--g")
@show read(io, Char) read(io, UInt8) peek(io, Char) readuntil(io, ' ') position(io) readuntil(io, "--") readavailable(io)
io = IOBuffer("  # note\n ab")
@show mark(skipchars(isspace, io; linecomment = '#')) read(io, Char) ismarked(io) reset(io) read(io, String) unmark(io)
io, bytes = IOBuffer("abcde"), UInt8[]
@show read!(io, zeros(UInt8, 2)) readbytes!(io, bytes, 5) bytes
@show readlines(IOBuffer("a\n\nb\n")) countlines(IOBuffer("a\nb")) readuntil(IOBuffer("a,b"), 0x2c) join(readeach(IOBuffer("añ"), Char))

io = IOBuffer()
@show write(io, 1, 2.0, Int16[1, 2]) read(seekstart(io), Int) read(io, Float64) bytesavailable(io)
io = IOBuffer()
print(io, "abc", 'é')
write(seek(io, 1), 'X', 0x59)
@show String(take!(copy(io))) write(seekend(io), IOBuffer("de")) String(take!(io))
pipe = PipeBuffer()
print(pipe, "a\nb")
@show readline(pipe) write(pipe, 'c') read(pipe, String) eof(devnull)
