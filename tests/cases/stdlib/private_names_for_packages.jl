# Numbers and arrays of a package take part in hashing and in the tests for shared memory.
struct Halves <: Real
    count::Int
end
Base.decompose(x::Halves) = (x.count, -1, 1)
println(hash(Halves(3)) == hash(1.5), " ", hash(Halves(4)) == hash(2), " ", Base.decompose(-0.75), Base.decompose(3 // 4))

struct Wrapper <: AbstractVector{Int}
    items::Vector{Int}
end
Base.size(w::Wrapper) = size(w.items)
Base.getindex(w::Wrapper, i::Int) = w.items[end+1-i]
Base.dataids(w::Wrapper) = Base.dataids(w.items)
Base.unaliascopy(w::Wrapper) = Wrapper(copy(w.items))
items = [1, 2, 3, 4]
items .= Wrapper(items)
println(items, unsafe_copyto!(zeros(Int, 3), 2, items, 1, 2))

println(Base.FastMath.add_fast(1, 2.5), " ", Base.FastMath.fast_op[:sin], " ", Base.OrderStyle(1) isa Base.Ordered)
