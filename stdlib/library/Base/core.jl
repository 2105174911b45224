# The names of Core that programs see, and the small things that all code relies on.

export Any, Union, Type, DataType, UnionAll, TypeVar, Vararg, NamedTuple, Function, Module, Nothing
export Number, Real, AbstractFloat, Integer, Signed, Unsigned, Bool, Float32, Float64
export Int, Int8, Int16, Int32, Int64, Int128, UInt, UInt8, UInt16, UInt32, UInt64, UInt128
export AbstractChar, AbstractString, AbstractArray, DenseArray, Array, Exception
export !==, getproperty, setproperty!, propertynames, hasproperty, Val, Ref, isnothing

@primitive begin
    "`getproperty(x, name)` is what `x.name` calls. Unless a type has its own method, it reads that field."
    getproperty(x, name::Symbol) = getfield(x, name)
    getproperty(t::Tuple, i::Int) = getfield(t, i)
    setproperty!(m::Module, name::Symbol, value) = setglobal!(m, name, value)
end

"`setproperty!(x, name, value)` is what `x.name = value` calls. It converts the value to the field's type."
@primitive function setproperty!(x, name::Symbol, value)
    T = fieldtype(typeof(x), name)
    return setfield!(x, name, value isa T ? value : convert(T, value))
end

"`propertynames(x)` lists the names that may follow `x.`."
propertynames(x) = fieldnames(typeof(x))
propertynames(x, private::Bool) = propertynames(x)

"`hasproperty(x, name)` says whether `name` is among `propertynames(x)`."
hasproperty(x, name::Symbol) = name in propertynames(x)

"`Val(x)` carries `x` in its type, `Val{x}`, so that methods can dispatch on it."
struct Val{x} end

Val(x) = Val{x}()

"""
`Ref(x)` is a cell that holds one value. `r[]` reads it, and `r[] = y` replaces it.

Example:

    cell = Ref(1); cell[] += 1
    cell[]  # => 2
"""
abstract type Ref{T} end

mutable struct RefValue{T} <: Ref{T}
    x::T
    RefValue{T}() where {T} = new{T}()
    RefValue{T}(x) where {T} = new{T}(x)
end

RefValue(x::T) where {T} = RefValue{T}(x)
Ref(x::T) where {T} = RefValue{T}(x)
Ref{T}() where {T} = RefValue{T}()
Ref{T}(x) where {T} = RefValue{T}(x)

@primitive getindex(cell::RefValue) = getfield(cell, :x)
@primitive setindex!(cell::RefValue, value) = (cell.x = value; cell)
isassigned(cell::RefValue) = isdefined(cell, :x)

# What `Ref(array, i)` gives: a cell that is one element of the array.
struct RefArray{T,A<:AbstractArray{T}} <: Ref{T}
    x::A
    i::Int
end

Ref(a::AbstractArray, i::Integer) = RefArray(a, Int(i))
getindex(cell::RefArray) = cell.x[cell.i]
setindex!(cell::RefArray, value) = (cell.x[cell.i] = value; cell)

@primitive (::Type{Nothing})() = nothing

"""
`isnothing(x)` is `x === nothing`.

Example:

    isnothing(findfirst(iseven, [1, 3]))  # => true
"""
@primitive isnothing(x) = x === nothing

"`x`, unless it is `nothing`."
notnothing(x) = x === nothing ? throw(ArgumentError("nothing passed to notnothing")) : x

# Whether an overlay has tagged anything in these values. A shortcut that holds for one value alone would lose such tags.
@primitive is_tracked(items...) = false

"`inferencebarrier(x)` is `x`, of which inference knows nothing."
@noinline inferencebarrier(x) = RefValue{Any}(x).x
