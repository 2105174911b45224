function f(c)
    c && (x = 1)
    @isdefined(x), @isdefined(println), @isdefined(nope)
end
println(f(true), f(false))
g(::Union{Nothing,T}) where {T} = @isdefined(T)
println(g(1), g(nothing))
