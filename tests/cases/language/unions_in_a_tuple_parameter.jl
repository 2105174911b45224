fields(::Type{Tuple{A,B}}) where {A,B} = (A, B)
println(fields(Tuple{Union{Int,Missing},Union{String,Nothing}}))

row = NamedTuple{(:x, :y),Tuple{Union{Missing,Int},Union{Missing,Float64}}}((1, missing))
println(eltype(row), " ", sum(skipmissing(row)))
