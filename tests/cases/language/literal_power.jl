struct Sym end
Base.:^(::Sym, n) = "general $n"
square(x) = x^2
cubes(xs) = xs .^ 3
function warm(x)
    total = 0.0
    for i in 1:5000
        total += square(x)
    end
    return total
end
println(square(Sym()), " ", cubes([Sym()]), " ", warm(1.5))

# Code that has already run follows the new method.
Base.literal_pow(::typeof(^), ::Sym, ::Val{n}) where {n} = "literal $n"
println(square(Sym()), " ", cubes([Sym()]), " ", warm(1.5), " ", cubes([1, 2]))
n = 2
println(Sym()^n, " ", Sym()^-1, " ", Sym()^0, " ", 2^-1, " ", 2.0^-2, " ", 2^10, " ", "ab"^2, " ", [1 1; 0 1]^3)
x = Sym()
x ^= 4
println(x, " ", (y -> y^5)(Sym()))

struct Meters{power}
    value::Float64
end
Base.literal_pow(::typeof(^), x::Meters{p}, ::Val{n}) where {p,n} = Meters{p * n}(x.value^n)
println(square(Meters{1}(3.0)), " ", cubes([Meters{2}(2.0)]))
