# A struct of plain fields and unions of them is never undefined, in a new array or in one that grows.
struct Reading
    value::Union{Missing,Int}
end
mutable struct Sensor
    name::String
    last::Union{Nothing,Float64}
    Sensor(name) = new(name)
end
fresh(n) = Vector{Reading}(undef, n)
println(all(i -> isassigned(fresh(3), 3) && Sensor("a").last === nothing, 1:50))
println(isassigned(resize!(Union{Nothing,Int}[], 40), 40), isassigned(Vector{Union{Nothing,String}}(undef, 1), 1))
