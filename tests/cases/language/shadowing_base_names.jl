max = 3
first(x) = "mine"
length = 2
struct Set; n::Int; end
sum(x::Set) = x.n
println(max, first(1), length, Base.first((1, 2)), sum(Set(4)))
