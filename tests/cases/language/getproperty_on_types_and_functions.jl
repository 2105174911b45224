struct Color end
Base.getproperty(::Type{Color}, s::Symbol) = s === :red ? 1 : getfield(Color, s)
println(Color.red, Pair{Int,String}.parameters[2], Int.name.name, Int.super)
