# A ring buffer that is an AbstractVector, under test.
using Test

mutable struct CircularBuffer{T} <: AbstractVector{T}
    data::Vector{T}
    head::Int
    len::Int
    function CircularBuffer{T}(capacity::Integer) where {T}
        new{T}(Vector{T}(undef, capacity), 1, 0)
    end
end
capacity(cb::CircularBuffer) = length(cb.data)
isfull(cb::CircularBuffer) = length(cb) == capacity(cb)
Base.size(cb::CircularBuffer) = (cb.len,)
Base.IndexStyle(::Type{<:CircularBuffer}) = IndexLinear()
Base.@propagate_inbounds function slot(cb, i)
    @boundscheck checkbounds(cb, i)
    mod1(cb.head + i - 1, capacity(cb))
end
@inline Base.getindex(cb::CircularBuffer, i::Int) = cb.data[slot(cb, i)]
@inline Base.setindex!(cb::CircularBuffer, x, i::Int) = cb.data[slot(cb, i)] = x
function Base.push!(cb::CircularBuffer, item; overwrite::Bool=false)
    isfull(cb) && (overwrite ? popfirst!(cb) : throw(BoundsError(cb, cb.len + 1)))
    cb.len += 1
    cb[end] = item
    return cb
end
function Base.popfirst!(cb::CircularBuffer)
    item = first(cb)
    cb.head, cb.len = mod1(cb.head + 1, capacity(cb)), cb.len - 1
    item
end
Base.empty!(cb::CircularBuffer) = (cb.len = 0; cb)

@testset "buffer" showtiming = false begin
    cb = CircularBuffer{Int}(3)
    @test_throws BoundsError popfirst!(cb)
    @test_throws BoundsError first(cb)
    @test_throws BoundsError last(cb)
    @test eltype(cb) == Int == eltype(typeof(cb))
    @test isempty(cb) && cb == Int[]
    @test push!(cb, 1) === cb
    @test append!(cb, 2:3) == [1, 2, 3]
    @test_throws BoundsError push!(cb, 4)
    @test push!(cb, 4.0; overwrite=true) == 2:4
    @test convert(Array, cb) == Int[2, 3, 4]
    @test cb[2:3] == [3, 4] && cb[[1, 3]] == [2, 4]
    @test_throws BoundsError cb[0]
    @test_throws BoundsError cb[3:4]
    @test reverse(cb) == [4, 3, 2] && sum(cb) == 9 && cb .* 2 == [4, 6, 8]
    @test sort!(cb, rev=true) == [4, 3, 2]
    @test fill!(cb, 42) == fill(42, 3)
    @test summary(cb) == "3-element CircularBuffer{Int64}"
    @test push!(empty!(cb), 1, 2) == [1, 2]
    @test @inferred(cb[1]) == 1
    @test @inferred(Nothing, findfirst(==(2), cb)) == 2
    @test (@allocated cb[1]) isa Integer
end
display(push!(CircularBuffer{String}(2), "a"))
