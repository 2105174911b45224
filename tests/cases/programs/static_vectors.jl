struct SVec{N,T} <: AbstractVector{T}
    data::NTuple{N,T}
end
SVec(xs...) = SVec(promote(xs...))
SVec{N,T}(xs::Vararg{Any,N}) where {N,T} = SVec{N,T}(map(x -> convert(T, x), xs))
Base.size(::SVec{N}) where {N} = (N,)
Base.@propagate_inbounds Base.getindex(v::SVec, i::Int) = v.data[i]
Base.IndexStyle(::Type{<:SVec}) = IndexLinear()
Base.Tuple(v::SVec) = v.data

@generated function zipwith(f, a::SVec{N}, b::SVec{N}) where {N}
    items = [:(f(a[$i], b[$i])) for i in 1:N]
    return quote
        $(Expr(:meta, :inline))
        @inbounds return SVec(tuple($(items...)))
    end
end
@generated function dot(a::SVec{N}, b::SVec{N}) where {N}
    mapreduce(i -> :(a[$i] * b[$i]), (x, y) -> :($x + $y), 1:N)
end
Base.:+(a::SVec{N}, b::SVec{N}) where {N} = zipwith(+, a, b)
Base.:-(a::SVec{N}, b::SVec{N}) where {N} = zipwith(-, a, b)
Base.:*(k::Number, v::SVec{N}) where {N} = SVec(ntuple(i -> k * v[i], Val(N)))
Base.zero(::Type{SVec{N,T}}) where {N,T} = SVec(ntuple(_ -> zero(T), N))

function Base.getproperty(v::SVec, name::Symbol)
    name === :data && return getfield(v, :data)
    SVec(Tuple(v[findfirst(c, "xyzw")] for c in String(name)))
end

macro svec(ex)
    ex.head === :vect ? esc(:(SVec($(ex.args...)))) : esc(:(SVec(Tuple($ex))))
end

a, b = SVec(1, 2, 3), @svec [0.5, 1, 2]
println(a + b, " ", dot(a, b), " ", 2a - a == a, " ", a.zyx, " ", typeof(a.xy), " ", isbits(b))
println(sum([a, a, a]), " ", a .* b, " ", collect(a), " ", @svec([i^2 for i in 1:4]), " ", reverse(a), " ", a[2:3])
x, y, z = SVec{3,Float32}(1, 2, 3)
println(x + y + z, " ", extrema(b), " ", [a b], " ", a' * b)
display(a)
