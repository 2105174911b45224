# The functions of Base that a program's types extend, and what they get for it.

@enum Side west east
Base.to_index(side::Side) = Int(side) + 1
grid = [1 2; 3 4]
grid[west, east] = 7
println(grid[east, :], grid[west, east], view(grid, :, east), to_indices(grid, (east, :))[1])

struct Mailbox
    letters::Vector{String}
end
Base.put!(box::Mailbox, letter) = push!(box.letters, letter)
Base.isfull(box::Mailbox) = length(box.letters) == 1
Base.deepcopy_internal(::Mailbox, ::IdDict) = Mailbox([])
box = Mailbox([])
println(isfull(box), put!(box, "a"), isfull(box), deepcopy([box]))

struct Tagged{T,N} <: AbstractArray{T,N}
    items::Array{T,N}
end
Base.size(a::Tagged) = size(a.items)
Base.getindex(a::Tagged, indices::Int...) = a.items[indices...]
Base.setindex!(a::Tagged, x, indices::Int...) = a.items[indices...] = x
Base.similar(::Tagged, ::Type{T}, dims::Dims) where {T} = Tagged(Array{T}(undef, dims))
Base.showarg(io::IO, ::Tagged, toplevel) = print(io, toplevel ? "tagged" : "a tagged one")
tagged = Tagged(grid)
println(summary(tagged), "; ", summary(view(tagged, 1, :)))
println(typeof.((tagged * tagged, [tagged; grid], [grid; tagged], hcat(tagged, tagged))))
println(typeof.((vcat(trues(2)', trues(2)'), stack([trues(1)]), vcat(view(trues(1), :), true), vcat([true], trues(1)))))

struct Squares <: AbstractDict{Int,Int} end
Base.keys(::Squares) = 1:3
println(haskey(Squares(), 2), haskey(Squares(), 4))

struct Bytewise <: IO
    source::IOBuffer
end
Base.read(io::Bytewise, ::Type{UInt8}) = read(io.source, UInt8)
Base.eof(io::Bytewise) = eof(io.source)
Base.peek(io::Bytewise, ::Type{UInt8}) = peek(io.source, UInt8)
io = Bytewise(IOBuffer("éab--one\r\ntwo\nrest"))
println((read(io, Char), read(io, UInt16), readuntil(io, '-'), read(io, 1), readline(io), readlines(io), read(io, String)))
println(readline(IOContext(IOBuffer("a\nb"))), countlines(IOBuffer("a.b.c"); eol = '.'), last(eachline(IOBuffer("a\nb"))))
