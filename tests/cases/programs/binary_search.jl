# Searching with orderings, and a tree that iterates in order.
using Test
function binarysearch(list, target; by=identity, lt=<, rev=false)
    before(a, b) = rev ? lt(by(b), by(a)) : lt(by(a), by(b))
    lo, hi = firstindex(list), lastindex(list)
    while lo ≤ hi
        mid = (lo + hi) >>> 1
        if before(list[mid], target)
            lo = mid + 1
        elseif before(target, list[mid])
            hi = mid - 1
        else
            return mid:mid
        end
    end
    lo:hi
end

mutable struct Node{T}
    data::T
    left::Union{Node{T},Nothing}
    right::Union{Node{T},Nothing}
end
Node(x::T) where {T} = Node{T}(x, nothing, nothing)
Node(xs::AbstractVector) = foldl(push!, xs[2:end], init=Node(xs[1]))
function Base.push!(node::Node, x)
    side = x <= node.data ? :left : :right
    child = getproperty(node, side)
    child ≡ nothing ? setproperty!(node, side, Node(x)) : push!(child, x)
    node
end
traverse(::Nothing) = ()
traverse(n::Node) = (traverse(n.left)..., n.data, traverse(n.right)...)
Base.sort(n::Node) = collect(traverse(n))

@testset "search" showtiming = false begin
    @testset "$list, $x" for list in ([], [1, 3, 4, 6], 1:2:9), x in (0, 3, 5, 13)
        @test binarysearch(list, x) == searchsorted(list, x)
    end
    @test binarysearch([11, 9, 8], 9, rev=true) == 2:2
    @test binarysearch([-1, 2, -3], 3; by=abs) === 3:3
    @test binarysearch(["a", "B"], "b", by=lowercase) == 2:2
    @test isempty(binarysearch([1], 2)) && binarysearch([1], 2) == 5:4
    @test sort(Node([2, 1, 3, 6, 7, 5])) == [1, 2, 3, 5, 6, 7]
end
println(Node(['b', 'a']))
