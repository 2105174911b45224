function describe(x, prefix)
    kind(::Int) = prefix * "int"
    kind(::T) where {T<:AbstractFloat} = prefix * string(T)
    kind(x; loud = false) = loud ? "OTHER" : "other"
    kind(x), kind(:a; loud = true)
end
println(describe(1, ">"), describe(1f0, "<"))
