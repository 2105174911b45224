struct Sym end
Base.literal_pow(::typeof(^), ::Sym, ::Val{n}) where {n} = "literal $n"
Base.:^(::Sym, n) = "general $n"
n = 2
println(Sym()^n, " ", Sym()^-1, " ", 2^-1, " ", 2.0^-2)
