# Points as structs that work with sorting, sums, sets and broadcasting.
import Base: +, -, *, /, zero, isless, iterate, length
struct Point{T<:Real}
    x::T
    y::T
end
Point(x, y) = Point(promote(x, y)...)
Base.convert(::Type{Point{T}}, p::Point) where {T} = Point{T}(p.x, p.y)
Base.promote_rule(::Type{Point{S}}, ::Type{Point{T}}) where {S,T} = Point{promote_type(S, T)}
a::Point + b::Point = Point(a.x + b.x, a.y + b.y)
a::Point - b::Point = Point(a.x - b.x, a.y - b.y)
k::Real * p::Point = Point(k * p.x, k * p.y)
p::Point / k::Real = Point(p.x / k, p.y / k)
zero(::Type{Point{T}}) where {T} = Point{T}(0, 0)
isless(a::Point, b::Point) = isless((a.x, a.y), (b.x, b.y))
Base.broadcastable(p::Point) = Ref(p)
turn(o, a, b) = (a.x - o.x) * (b.y - o.y) - (a.y - o.y) * (b.x - o.x)
function hull(points)
    function half(ps)
        h = similar(ps, 0)
        for p in ps
            while length(h) >= 2 && turn(h[end-1:end]..., p) <= 0
                pop!(h)
            end
            push!(h, p)
        end
        h[1:end-1]
    end
    sorted = sort(unique(points))
    [half(sorted); half(reverse(sorted))]
end
points = Point.([0, 2, 1, 2, 0, 1, 0], [0, 0, 1, 2, 2, 3, 0])
h = hull(points)
println(h, " ", sum(turn.(zero(eltype(h)), h, circshift(h, -1))) / 2)
using Statistics: mean
println(mean(h), " ", sum(Point{Int}[]), " ", [Point(1, 2), Point(0.5, 1)], " ", (h .- h[2])[1], " ", diff(h)[1:2], " ", cumsum(h)[end])
display(zeros(Point{Int}, 1, 2))
println(setdiff(points, h), " ", findmax(p -> p.y, points), " ", 2 .* h[1:2], " ", Dict(h .=> eachindex(h))[Point(2, 2)])
