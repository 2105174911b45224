abstract type Ordering end
struct Ascending <: Ordering end
struct ByKey{F} <: Ordering
    key::F
end
before(::Ascending, a, b) = isless(a, b)
before(o::ByKey, a, b) = isless(o.key(a), o.key(b))

struct Leaf end
struct Branch{T}
    color::Symbol
    left::Union{Leaf,Branch{T}}
    item::T
    right::Union{Leaf,Branch{T}}
end
const Tree{T} = Union{Leaf,Branch{T}}

struct SortedSet{T,O<:Ordering} <: AbstractSet{T}
    root::Tree{T}
    count::Int
    order::O
end
SortedSet{T}(order::O = Ascending()) where {T,O<:Ordering} = SortedSet{T,O}(Leaf(), 0, order)
SortedSet(items; by = nothing) = foldl(with, items; init = SortedSet{eltype(items)}(isnothing(by) ? Ascending() : ByKey(by)))

isred(t) = t isa Branch && t.color === :red
rotated(a, x, b, y, c, z, d) = Branch(:red, Branch(:black, a, x, b), y, Branch(:black, c, z, d))
function balance(color, l, item, r)
    if color === :black
        isred(l) && isred(l.left) && return rotated(l.left.left, l.left.item, l.left.right, l.item, l.right, item, r)
        isred(l) && isred(l.right) && return rotated(l.left, l.item, l.right.left, l.right.item, l.right.right, item, r)
        isred(r) && isred(r.left) && return rotated(l, item, r.left.left, r.left.item, r.left.right, r.item, r.right)
        isred(r) && isred(r.right) && return rotated(l, item, r.left, r.item, r.right.left, r.right.item, r.right.right)
    end
    Branch(color, l, item, r)
end
function with(s::S, x) where {T,S<:SortedSet{T}}
    x in s && return s
    insert(::Leaf) = Branch{T}(:red, Leaf(), x, Leaf())
    insert(t::Branch{T}) = before(s.order, x, t.item) ? balance(t.color, insert(t.left), t.item, t.right) : balance(t.color, t.left, t.item, insert(t.right))
    (; left, item, right) = insert(s.root)
    S(Branch(:black, left, item, right), s.count + 1, s.order)
end
function Base.in(x, s::SortedSet)
    t = s.root
    while t isa Branch
        t = before(s.order, x, t.item) ? t.left : before(s.order, t.item, x) ? t.right : return true
    end
    false
end
Base.length(s::SortedSet) = s.count
descend(t, stack) = t isa Leaf ? stack : descend(t.left, (t, stack))
function Base.iterate(s::SortedSet, stack = descend(s.root, nothing))
    stack === nothing && return
    top, below = stack
    top.item, descend(top.right, below)
end
height(::Leaf) = 0
height(t::Branch) = 1 + max(height(t.left), height(t.right))

s = SortedSet(mod.((1:200) .* 37, 101))
println(length(s), " ", height(s.root), " ", first(s, 5), " ", sum(s), " ", issorted(s), " ", 50 ∈ s, " ", s == Set(0:100), " ", [1, 2] ⊆ s)
words = SortedSet(split("a quick movement of the enemy"); by = length)
println(collect(words), " ", eltype(words), " ", isempty(SortedSet{Int}()), " ", maximum(length, words))
