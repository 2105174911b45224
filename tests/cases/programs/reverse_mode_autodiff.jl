mutable struct Node <: Real
    value::Float64
    grad::Float64
    parents::Vector{Tuple{Node,Float64}}
end
Node(x::Real, parents::Tuple{Node,Real}...) = Node(x, 0.0, collect(Tuple{Node,Float64}, parents))
Node(x::Node) = x
Base.promote_rule(::Type{Node}, ::Type{<:Real}) = Node
Base.show(io::IO, n::Node) = print(io, "Node(", round(n.value, digits = 3), ")")

const UNARY = (sin = :(cos(x)), cos = :(-sin(x)), exp = :(exp(x)), log = :(inv(x)), tanh = :(1 - tanh(x)^2), sqrt = :(0.5 / sqrt(x)))
for (f, df) in pairs(UNARY)
    @eval Base.$f(n::Node) = let x = n.value
        Node($f(x), (n, $df))
    end
end
for (f, da, db) in [(:+, 1, 1), (:-, 1, -1), (:*, :y, :x), (:/, :(1 / y), :(-x / y^2))]
    @eval function Base.$f(a::Node, b::Node)
        x, y = a.value, b.value
        Node($f(x, y), (a, $da), (b, $db))
    end
end
Base.:-(a::Node) = 0 - a
Base.:<(a::Node, b::Node) = a.value < b.value

function backward!(root::Node)
    order, seen = Node[], Base.IdSet{Node}()
    function visit(n)
        n in seen && return
        push!(seen, n)
        foreach(visit ∘ first, n.parents)
        push!(order, n)
    end
    visit(root)
    root.grad = 1
    for n in Iterators.reverse(order), (parent, weight) in n.parents
        parent.grad += weight * n.grad
    end
end

function gradient(f, xs::AbstractVector)
    nodes = Node.(xs)
    backward!(f(nodes))
    getproperty.(nodes, :grad)
end

rosenbrock((x, y)) = (1 - x)^2 + 100(y - x^2)^2
println(gradient(rosenbrock, [-1.0, 2.0]))
println(round.(gradient(v -> log(sum(exp, v)), [1, 2, 3]); digits = 4))
W = [0.5 -0.2; 0.1 0.4]
loss(v) = sum(abs2, tanh.(W * v) .- [0.3, -0.1])
v = zeros(2)
for step in 1:200
    v .-= 0.5 .* gradient(loss, v)
end
println(round.(v; digits = 3), " ", loss(v) < 1e-8, " ", max(Node(1), Node(2)), " ", sqrt(Node(2)) * π)
