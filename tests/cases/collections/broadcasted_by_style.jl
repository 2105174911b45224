# A dot call goes through `broadcasted(style, f, args...)`, so a type can answer it without making an array.
# tiers: auto
struct Naught <: AbstractVector{Int} end
Base.size(::Naught) = (2,)
Base.getindex(::Naught, ::Int) = 0
Broadcast.broadcasted(::Broadcast.DefaultArrayStyle{1}, ::typeof(*), z::Naught, ::Number) = z
println(typeof(Naught() .* 2))
