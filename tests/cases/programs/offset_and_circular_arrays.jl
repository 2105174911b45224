struct Circular{T,N,A<:AbstractArray{T,N}} <: AbstractArray{T,N}
    parent::A
end
Base.size(c::Circular) = size(c.parent)
Base.checkbounds(::Type{Bool}, ::Circular, I...) = true
Base.getindex(c::Circular{T,N}, I::Vararg{Int,N}) where {T,N} = c.parent[mod1.(I, size(c))...]
Base.setindex!(c::Circular{T,N}, v, I::Vararg{Int,N}) where {T,N} = (c.parent[mod1.(I, size(c))...] = v)
Base.similar(c::Circular, ::Type{T}, dims::Dims) where {T} = Circular(similar(c.parent, T, dims))
Base.BroadcastStyle(::Type{<:Circular}) = Broadcast.ArrayStyle{Circular}()
Base.similar(bc::Broadcast.Broadcasted{Broadcast.ArrayStyle{Circular}}, ::Type{T}) where {T} = Circular(similar(Array{T}, axes(bc)))

function step(grid::Circular{Bool,N}) where {N}
    unit = oneunit(CartesianIndex{N})
    neighbours = [sum(grid[J] for J in I-unit:I+unit) - grid[I] for I in CartesianIndices(grid)]
    @. (neighbours == 3) | (grid & (neighbours == 2))
end

grid = Circular(falses(5, 6))
for I in CartesianIndex.([(1, 2), (2, 3), (3, 1), (3, 2), (3, 3)])
    grid[I] = true
end
for _ in 1:12
    global grid = step(grid)
end
println(nameof(typeof(grid)), " ", count(grid), " ", Tuple.(findall(grid)))
foreach(row -> println(join(ifelse.(row, '#', '.'))), eachrow(grid))

ring = Circular(collect(1:5))
ring[0] = 50
println(ring[-1:7], " ", ring[end+1], " ", sum(ring), " ", ring .* 2, " ", copy(ring) isa Circular, " ", sort(ring; rev = true))

struct Squares <: AbstractVector{Int}
    count::Int
end
Base.size(s::Squares) = (s.count,)
Base.IndexStyle(::Type{Squares}) = IndexLinear()
Base.getindex(::Squares, i::Int) = i * i
s = Squares(6)
println(s[s.>8], " ", s + s, " ", searchsortedfirst(s, 20), " ", reshape(s, 2, 3), " ", diff(s), " ", s' * s)
show(stdout, MIME("text/plain"), Squares(3))
println()
