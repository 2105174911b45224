struct R
    a::Int
end
old = R(1)
struct R
    a::Int
    b::Int
end
println(R(1, 2), old isa R)
