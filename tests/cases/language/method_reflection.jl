f(x::Int, y = 2; k = 1) = 1
f(x::T, rest...) where {T<:AbstractString} = 2
println(length(methods(f)), " ", length(methods(f, (Int,))), " ", first(methods(f, (String,))).nargs, " ", which(f, (Int, Int)).name)
println(Base.kwarg_decl(which(f, (Int, Int))), which(f, (String,)).isva, which(f, (Int, Int)).sig)
using InteractiveUtils
println((@which f(1, 2)).line, hasmethod(f, Tuple{Int}, (:k,)), parentmodule(f) === @__MODULE__, nameof(f))
