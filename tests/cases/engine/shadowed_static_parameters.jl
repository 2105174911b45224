# The `T` of an unparameterized `Vector` says nothing about a method's own `T`, whose argument inference doesn't know.
of_type(::AbstractArray, ::Type{T}) where {T} = T
of_value(::Vector, ::T) where {T} = T
of_element(::Ref, ::Vector{T}) where {T} = T

function found(items)
    return of_type(items, typeof(items[1])), of_value(items, items[1]), of_element(Ref(1), items[2]::Vector)
end

items = Any[1.5, [0x01]]
println(unique(found(items) for _ in 1:3000))
println(unique(typeof(similar(items, typeof(items[1]))) for _ in 1:3000))
