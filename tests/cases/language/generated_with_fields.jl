@generated function fields(x::T) where {T}
    Expr(:tuple, (:(x.$name) for name in fieldnames(T))...)
end
struct P; a; b; end
@generated count_args(xs...) = length(xs)
function either(x)
    if @generated
        :(x + 1)
    else
        x + 1
    end
end
@generated kw(x; k = 1) = :(($x, $k, k))
println(fields(P(1, "s")), count_args(1, 2), either(1), kw(1; k = 2.0))
