holding(x) = () -> x
spellings = (Vector{<:Real}, Vector{T} where T<:Real)
println(all(holding(T)() == Vector{<:Real} for _ in 1:3000, T in spellings))

struct Kind
    of::Type{Tuple{Real}}
end
println(Kind(Tuple{T} where T<:Real).of == Tuple{Real})
