# Buffers at their limits, compound numbers in streams, and the bounds of a string's length.
function failure(f)
    try
        f()
    catch e
        return typeof(e)
    end
end
io = IOBuffer()
write(io, 3 // 4, 1.5 - 2im)
seekstart(io)
println((read(io, Rational{Int}), read(io, ComplexF64), bswap(bswap(1.5 + 2im))))
println(position(skip(io, typemax(Int))))
mark(io)
truncate(io, 4)
println((ismarked(io), failure(() -> write(io, io)), bytesavailable(devnull)))
println(read(IOBuffer(codeunits("abc"); read = true), String))
println((length("hellø", 2, 6), failure(() -> length("hello", 1, 10))))
println(Base.escape_raw_string("a`b\"c", '`'))
