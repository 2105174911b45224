# A field or a closure takes a type that is equal to the one it names, however that is written.
T = Tuple{S} where {S}
struct Holder{X}
    x::X
end
capture(type) = () -> type
println(Holder{Type{T}}(T).x == T, " ", capture(T)() == T)

println(applicable(convert, Symbol, "a"), applicable(convert, Union{Int,Nothing}, 1.0), applicable(convert, Any, 1))
