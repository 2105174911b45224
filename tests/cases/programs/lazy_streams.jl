mutable struct Thunk
    f::Union{Function,Nothing}
    value::Any
    Thunk(f) = new(f)
end
function force(t::Thunk)
    if t.f !== nothing
        t.value, t.f = t.f(), nothing
    end
    return t.value
end
struct Cons{T}
    head::T
    tail::Thunk
end
macro cons(head, tail)
    :(Cons($(esc(head)), Thunk(() -> $(esc(tail)))))
end
Base.iterate(s::Cons, node = s) = node === nothing ? nothing : (node.head, force(node.tail))
Base.IteratorSize(::Type{<:Cons}) = Base.SizeUnknown()
Base.eltype(::Type{Cons{T}}) where {T} = T
rest(s::Cons) = force(s.tail)

from(n) = @cons n from(n + 1)
smap(f, streams...) = @cons f(getfield.(streams, :head)...) smap(f, rest.(streams)...)
function sfilter(p, s)
    while !p(s.head)
        s = rest(s)
    end
    @cons s.head sfilter(p, rest(s))
end
sieve(s) = @cons s.head sieve(sfilter(x -> x % s.head != 0, rest(s)))
function smerge(a, b)
    a.head < b.head ? @cons(a.head, smerge(rest(a), b)) :
    a.head > b.head ? @cons(b.head, smerge(a, rest(b))) :
    @cons(a.head, smerge(rest(a), rest(b)))
end

fibs = @cons big(0) @cons big(1) smap(+, fibs, rest(fibs))
hamming = @cons 1 reduce(smerge, smap(Base.Fix1(*, k), hamming) for k in (2, 3, 5))

println(first(sieve(from(2)), 12))
println(first(Iterators.drop(fibs, 150)))
println(collect(Iterators.takewhile(<(40), hamming)))
println(collect(zip('a':'c', from(10))), " ", 35 in Iterators.take(from(1), 50))
