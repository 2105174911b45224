attempt(f) = println(try f() catch problem; typeof(problem) end)

struct Mod7 <: Integer
    n::Int
end
Base.promote_rule(::Type{Mod7}, ::Type{Int}) = Mod7
Base.:/(a::Mod7, b::Mod7) = Mod7(mod(a.n * invmod(b.n, 7), 7))
println((Mod7(3) / 2).n)

println(Rational{UInt8}(-4, -6), " ", clamp(2.0, BigInt), " ", log(2, missing), " ", factorial(big(5.0)))
println(eltype(BigFloat[] .+ 1), " ", eltype(BigInt[] ./ 2), " ", precision(prevfloat(BigFloat(1; precision = 8))))

println(view(view([10, 20, 30], UInt8[3, 1]), 2)[], " ", circcopy!(zeros(2), [1, 2]))
items = [1, 2, 3]
Ref(items, 2)[] = 9
println(items, " ", promote(LinearIndices((2,)), LinearIndices((1:2,)))[1].indices)
attempt(() -> deleteat!([1, 2], Any[true]))
attempt(() -> findprev([0x01], [0x01], -1))

attempt(() -> ENV["FOURTRACK_TEST"] = "a\0b")
println(get!(ENV, "FOURTRACK_TEST", 5), " ", repr(ENV["FOURTRACK_TEST"]))
bytes = zeros(UInt8, 4)
println(readbytes!(IOBuffer("ab"), view(bytes, 2:4)), " ", bytes)
mktempdir() do folder
    write(joinpath(folder, "old"), "text")
    Base.rename(joinpath(folder, "old"), joinpath(folder, "new"))
    println(readdir(folder))
end

module Shapes
export area, volume
"The area."
area(x::Int, y) = 1
area(x, y::Int) = 2
volume() = 3
end
using .Shapes
println(which(Main, :area), " ", parentmodule(area, (Int, String)), " ", Base.isambiguous(methods(area)...))
println(Docs.undocumented_names(Shapes), " ", Meta.parse("@m"; filename = "here").args[2].file)
attempt(() -> fieldname(Mod7, 2))
println(promote_shape((1:3, 1:1), (1:3,)), " ", isdefinedglobal(Main, :area), " ", isdefinedglobal(Main, :area, false))
println(reinterpret(Char, typemax(UInt32)) == typemax(Char))
