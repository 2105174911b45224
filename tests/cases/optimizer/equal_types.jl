# Types that are equal without being identical keep their own identity in compiled code.
const Renamed = Vector{S} where {S}

pick(flag) = flag ? Vector : Renamed
same(a, b) = a === b || a == b

println(same(Vector, Renamed), " ", same(Union{Int,String}, Union{String,Int}), " ", same(Vector, Matrix))
println(count(i -> pick(isodd(i)) == Vector, 1:5000))
