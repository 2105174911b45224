f(x::T, y::S) where {T<:Real,S<:T} = (T, S)
g(x::T) where {Int<:T<:Real} = T
h(::Type{<:Pair{K}}) where {K} = K
(k(x::T)::T) where {T} = 1
function m(x::T, y::S)::S where {T} where {S}
    x
end
println(f(1, 2), g(1), h(Pair{Int,String}), k(2.0), m(1, 2.0))
