abstract type Nat end
struct Z <: Nat end
struct S{N<:Nat} <: Nat end

value(::Type{Z}) = 0
value(::Type{S{N}}) where {N} = 1 + value(N)
nat(n) = n == 0 ? Z : S{nat(n - 1)}
Base.:+(::Type{Z}, ::Type{M}) where {M<:Nat} = M
Base.:+(::Type{S{N}}, ::Type{M}) where {N,M<:Nat} = S{N + M}
Base.:*(::Type{Z}, ::Type{<:Nat}) = Z
Base.:*(::Type{S{N}}, M::Type{<:Nat}) where {N} = M + N * M
println(nat(2) + nat(1), " ", value(nat(3) * nat(4)), " ", S{S{Z}} <: S{<:S})

flatten(x) = (x,)
flatten(::Tuple{}) = ()
flatten(t::Tuple) = (flatten(first(t))..., flatten(Base.tail(t))...)
pick(::Type{T}) where {T} = ()
pick(::Type{T}, x::T, rest...) where {T} = (x, pick(T, rest...)...)
pick(::Type{T}, _, rest...) where {T} = pick(T, rest...)
println(pick(Real, flatten((1, ("a", (2.0, ()), :b), ((3 // 4,),)))...))

depth(::Type) = 0
depth(::Type{<:AbstractArray{T}}) where {T} = 1 + depth(T)
innermost(T::Type) = T <: AbstractArray ? innermost(eltype(T)) : T
println(depth(typeof([[[1]]])), " ", innermost(Vector{Matrix{UInt8}}), " ", depth(Vector{<:Vector}))

struct Lens{path} end
macro lens_str(text)
    Lens{Tuple(Symbol.(split(text, '.')))}()
end
Base.get(x, ::Lens{path}) where {path} = foldl(getproperty, path; init = x)
set(_, ::Lens{()}, new) = new
@generated function set(x::T, ::Lens{path}, new) where {T,path}
    fields = [name === path[1] ? :(set(x.$name, $(Lens{Base.tail(path)}()), new)) : :(x.$name) for name in fieldnames(T)]
    T <: NamedTuple ? :(NamedTuple{$(fieldnames(T))}(($(fields...),))) : :($(T.name.wrapper)($(fields...)))
end

struct Address{T}
    street::String
    number::T
end
person = (name = "Ada", home = Address("Main", 1))
moved = set(person, lens"home.number", "1b")
println(moved, " ", get(moved, lens"home.street"), " ", typeof(lens"a.b"))

struct Flags{names}
    bits::UInt8
end
Flags{names}(on::Symbol...) where {names} = Flags{names}(sum(0x01 << (findfirst(==(n), names) - 1) for n in on; init = 0x00) % UInt8)
Base.getproperty(f::Flags{names}, n::Symbol) where {names} = isodd(getfield(f, 1) >> (findfirst(==(n), names) - 1))
const Mode = Flags{(:read, :write, :run)}
mode = Mode(:read, :run)
println(getfield(mode, 1), " ", (mode.read, mode.write, mode.run), " ", sizeof(Mode))
