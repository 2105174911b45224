@generated function unrolled(f, ::Val{N}) where {N}
    Expr(:block, [:(f($i)) for i in 1:N]...)
end
@generated function describe(x, ys::Vararg{Any,N}) where {N}
    text = "$x $ys $N"
    return :($text)
end
@generated typed(::Type{T}) where {T} = T <: Integer ? :(typemax(T)) : :(error("not an integer"))
struct Callable{n} end
@generated (::Callable{n})(x) where {n} = :(x^$n)
@generated function Base.length(::Callable{n}) where {n}
    quote
        total = 0
        Base.Cartesian.@nexprs $n i -> total += i
        total
    end
end
@generated optional(x, y = 2) = :(x + y)
unrolled(print, Val(3))
println(describe(1, 'a', Int), typed(Int8), Callable{3}()(2), length(Callable{4}()), optional(1))
