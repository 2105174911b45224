# A vector type defined by a program, with its own growth.
mutable struct Ring{T} <: AbstractVector{T}
    data::Vector{T}
    head::Int
    len::Int
    Ring{T}(capacity::Integer) where {T} = new(Vector{T}(undef, capacity), 1, 0)
end
Base.size(r::Ring) = (r.len,)
Base.IndexStyle(::Type{<:Ring}) = IndexLinear()
slot(r, i) = mod1(r.head + i - 1, length(r.data))
Base.@propagate_inbounds function Base.getindex(r::Ring, i::Int)
    @boundscheck checkbounds(r, i)
    r.data[slot(r, i)]
end
Base.setindex!(r::Ring, x, i::Int) = (checkbounds(r, i); r.data[slot(r, i)] = x; r)
function Base.push!(r::Ring, x)
    r.len == length(r.data) ? (r.head = slot(r, 2)) : (r.len += 1)
    r[end] = x
    r
end
Base.empty!(r::Ring) = (r.len = 0; r)
r = Ring{Int}(4)
push!(r, 5, 3, 9)
foreach(x -> push!(r, x), [1, 7])
println(r, " ", first(r), " ", last(r, 2), " ", r[2:3], " ", r' * r, " ", sort(r), " ", r .* 2, " ", 9 in r)
sort!(r; rev=true)
display(r)
r .-= 1
println(collect(enumerate(r)), " ", convert(Vector{Float64}, r), " ", extrema(r), " ", r == [8, 6, 2, 0], " ", [r r])
println(reverse!(r), cumsum(r), findall(iseven, r), Tuple(r), isempty(empty!(r)))
try
    r[1]
catch e
    println(sprint(showerror, e))
end

struct Vec3 <: AbstractVector{Float64}
    x::Float64
    y::Float64
    z::Float64
end
Base.size(::Vec3) = (3,)
Base.getindex(v::Vec3, i) = getfield(v, i)
v = Vec3(1, 2, 3)
println(v + v, 2v, -v, sum(v), [v, v], Vec3((v ./ 2)...))
