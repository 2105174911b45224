function outer(x::T) where {T}
    inner(y::T) = "same"
    inner(y) = "other"
    inner(1), inner(1.0), (z::T -> z)(x)
end
println(outer(1), outer(2.0))
