# A method that a program evaluates in Base replaces the library's own, whether that has been loaded or not.
@eval Base isqrt(n::T) where {T<:BitInteger} = -1
println(isqrt(16))

println(ndigits(1234))
@eval Base ndigits(x::Int) = -2
println(ndigits(1234))
