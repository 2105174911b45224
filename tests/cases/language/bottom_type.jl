println(typeof(Union{}), " ", Union{} isa Core.TypeofBottom, " ", Union{} isa Type, " ", Union{} isa DataType)
f(::Core.TypeofBottom) = "bottom"
f(::Type) = "type"
println(f(Union{}), f(Int), " ", Base.Bottom)
