struct Pt{T<:Real}
    x::T
    y::T
end
Pt(x::Real, y::Real) = Pt(promote(x, y)...)
Pt{T}(x) where {T} = Pt{T}(x, x)
(::Type{P})() where {P<:Pt} = P(0, 0)
println(Pt(1, 2.5), Pt{Float32}(1), Pt(), Pt{Float64}())
try Pt{String}("a", "b") catch e println(typeof(e)) end
abstract type Shape end
Shape(n::Int) = "shape $n"
println(Shape(3))
