# The arithmetic that the library does for itself stays out of sight, sums of three terms too.
struct Spy <: Overlay
    seen::Vector{Any}
end
prehook(spy::Spy, f::Union{typeof(+),typeof(-),typeof(*),typeof(/)}, args...) = (push!(spy.seen, (f, args...)); nothing)

spy, grid, text = Spy([]), [1.5 2; 3 4], "two words\nand more\n"
@with spy begin
    repr(MIME"text/plain"(), grid)
    readlines(IOBuffer(text))
    sort(split(text))
    [grid grid; permutedims(grid) grid]
    collect(0:0.1:1)
    1 + 2 + 3
end
println(spy.seen)
