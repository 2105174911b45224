abstract type A end
abstract type B <: A end
struct C{T<:Real,N} <: B; x::T; y::NTuple{N,Int}; end
mutable struct D <: A; z; end
using InteractiveUtils
println(supertypes(C{Int,1}), subtypes(Signed))
println(fieldtypes(C{Int,2}), fieldoffset(C{Int,2}, 2), nameof(C), C.body.body.name.wrapper, Base.typename(C{Int,1}).name)
println(Base.unwrap_unionall(C), Base.uniontypes(Union{Int,String}), Base.isconcretetype(C), isdispatchtuple(Tuple{Int}))
println(Base.fieldindex(D, :z), Base.nonnothingtype(Union{Nothing,Int}), nonmissingtype(Union{Missing,Int}), Base.promote_op(+, Int, Float64))
println(typejoin(C{Int,1}, D), typeintersect(Tuple{Int,Any}, Tuple{Any,String}), Base.tuple_type_tail(Tuple{Int,String}), Base.tuple_type_head(Tuple{Int,String}))
println(Base.isvarargtype(Vararg{Int}), Base.isabstracttype(B), Base.isstructtype(D), Base.allocatedinline(Int))
println(Base.return_types(x -> 2x, (Int,)), length(C{Int,1}.parameters), Tuple{Int,String}.types[2], Base.rewrap_unionall(Base.unwrap_unionall(C), C))
println(typeintersect(Union{Int,String}, Real), " ", typeintersect(Int, String))
println(C{Int,1}.parameters)
