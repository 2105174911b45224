# `Array`: making one, and reaching its elements. The hot methods only forward to a primitive, so they cost no call.

export Vector, Matrix, VecOrMat, Dims, undef, UndefInitializer, getindex, setindex!, isassigned
export zeros, ones, fill, fill!, copy, copy!, copyto!

"""
An array of one dimension, which can grow and shrink.

Example:

    Vector{Float64}(1:3)  # => [1.0, 2.0, 3.0]
"""
const Vector{T} = Array{T,1}

"""
An array of two dimensions, stored column by column.

Example:

    size(Matrix{Int}(undef, 2, 3))  # => (2, 3)
"""
const Matrix{T} = Array{T,2}

"A `Vector` or a `Matrix`."
const VecOrMat{T} = Union{Array{T,1},Array{T,2}}

"The size of an array of `N` dimensions."
const Dims{N} = Tuple{Vararg{Int,N}}

"The type of `undef`."
struct UndefInitializer end

"`Array{T}(undef, dims...)` makes an array whose elements are yet to be set."
const undef = UndefInitializer()

"""
`collection[indices...]` calls `getindex(collection, indices...)`.

Example:

    getindex([7, 8, 9], 2)  # => 8
"""
function getindex end

"""
`collection[indices...] = x` calls `setindex!(collection, x, indices...)`.

Example:

    setindex!([7, 8, 9], 0, 2)  # => [7, 0, 9]
"""
function setindex! end

# Each of these fits an `Int`.
const NarrowIndex = Union{Int8,Int16,Int32,UInt8,UInt16,UInt32}

@primitive begin
    length(a::Array) = array_length(a)
    lastindex(a::Array) = array_length(a)
    isempty(a::Array) = eq_int(array_length(a), 0)
    size(a::Vector) = (array_length(a),)
    size(a::Matrix) = (array_size(a, 1), array_size(a, 2))
    size(a::Array{T,N}) where {T,N} = ntuple(d -> array_size(a, d), Val(N))
    size(a::Array, d::Int) = lt_int(d, 1) ? no_such_dimension(d) : array_size(a, d)
    eachindex(a::Array) = new_struct(OneTo{Int}, array_length(a))

    getindex(a::Array, i::Int) = array_get(a, i)
    getindex(a::Array, i::NarrowIndex) = array_get(a, Int(i))
    getindex(a::Array, i::Int, j::Int) = array_get(a, i, j)
    getindex(a::Array, i::Int, j::Int, k::Int) = array_get(a, i, j, k)
    getindex(a::Array, i::Int, j::Int, k::Int, later::Int...) = array_get(a, i, j, k, later...)
    setindex!(a::Array{T}, x::T, i::Int) where {T} = array_set!(a, x, i)
    setindex!(a::Array{T}, x::T, i::Int, j::Int) where {T} = array_set!(a, x, i, j)
    setindex!(a::Array{T}, x::T, i::Int, j::Int, k::Int) where {T} = array_set!(a, x, i, j, k)

    iterate(a::Array) = eq_int(array_length(a), 0) ? nothing : (array_get(a, 1), 2)
    iterate(a::Array, i::Int) = lt_int(array_length(a), i) ? nothing : (array_get(a, i), add_int(i, 1))
end

setindex!(a::Array{T}, x, i::Union{Int,NarrowIndex}) where {T} = array_set!(a, convert(T, x), Int(i))
setindex!(a::Array{T}, x, i::Int, j::Int) where {T} = array_set!(a, convert(T, x), i, j)
setindex!(a::Array{T}, x, i::Int, j::Int, k::Int) where {T} = array_set!(a, convert(T, x), i, j, k)
setindex!(a::Array{T}, x, i::Int, j::Int, k::Int, later::Int...) where {T} =
    array_set!(a, convert(T, x), i, j, k, later...)

IndexStyle(::Type{<:Array}) = IndexLinear()

isassigned(a::Array, i::Int) = array_assigned(a, i)
sizeof(a::Union{Array,SubArray}) = length(a) * elsize(a)

"The number of bytes that each element takes in an array."
elsize(a::AbstractArray) = elsize(typeof(a))
elsize(::Type{<:AbstractArray{T}}) where {T} = lies_inline(T) ? sizeof(T) : sizeof(Int)

lies_inline(T::Type) = isconcretetype(T) && !ismutabletype(T) && !(T <: Union{String,Symbol,Type,BigInt})

@primitive begin
    Array{T,1}() where {T} = array_new(Array{T,1}, 0)
    Array{T,1}(::UndefInitializer, n::Int) where {T} = array_new(Array{T,1}, n)
    Array{T,N}(::UndefInitializer, dims::Dims{N}) where {T,N} = array_new(Array{T,N}, dims...)
    Array{T}(::UndefInitializer, dims::Dims{N}) where {T,N} = array_new(Array{T,N}, dims...)
end

const Filler = Union{Nothing,Missing}

Array{T,N}(::UndefInitializer, dims...) where {T,N} = array_new(Array{T,N}, exactly(Val(N), as_size(dims...))...)
Array{T}(::UndefInitializer, dims...) where {T} = Array{T}(undef, as_size(dims...))
Array{T,N}(x::Filler, dims...) where {T,N} = fill!(Array{T,N}(undef, dims...), x)
Array{T}(x::Filler, dims...) where {T} = fill!(Array{T}(undef, dims...), x)
Vector() = Vector{Any}()
Vector(::UndefInitializer, n::Integer) = Vector{Any}(undef, n)
Matrix(::UndefInitializer, rows::Integer, columns::Integer) = Matrix{Any}(undef, rows, columns)

Array{T,N}(a::AbstractArray{<:Any,N}) where {T,N} = copyto!(Array{T,N}(undef, size(a)), a)
Array{T}(a::AbstractArray{<:Any,N}) where {T,N} = Array{T,N}(a)
Array(a::AbstractArray{T,N}) where {T,N} = Array{T,N}(a)
Array{T,1}(s::AbstractString) where {T<:AbstractChar} = collect(T, s)
Vector(a::AbstractVector{T}) where {T} = Array{T,1}(a)
Matrix(a::AbstractMatrix{T}) where {T} = Array{T,2}(a)

exactly(::Val{N}, dims::Dims{N}) where {N} = dims
exactly(::Val{N}, dims::Dims) where {N} = throw(MethodError(Array{<:Any,N}, (undef, dims...)))

# A size, however it was written: as integers, as axes, or as a tuple of either.
as_size(dims::Int...) = dims
as_size(dims::Tuple) = as_size(dims...)
as_size(n::Union{Integer,OneTo}, others::Union{Integer,OneTo}...) =
    (n isa OneTo ? length(n) : Int(n), as_size(others...)...)
as_size(n::Int, others::Int...) = (n, others...)

"The length of a dimension, or its axis."
const DimOrInd = Union{Integer,AbstractUnitRange}
const Extent = Union{DimOrInd,Tuple}

"Turns axes into lengths. A program's own type of axis stays, so that its method of `similar` chooses the array."
to_shape(extent::DimOrInd) = extent isa Integer ? Int(extent) : extent isa OneTo ? Int(length(extent)) : extent
to_shape(dims::Tuple) = dims isa Dims ? dims : (to_shape(dims[1]), to_shape(tuple_tail(dims))...)

# The shape for arguments that are the extents, or a tuple of them.
shape_of(args::Tuple) = to_shape(args isa Tuple{Tuple} ? args[1] : args)

array_of_shape(::Type{A}, dims::Tuple) where {A} = dims isa Dims ? A(undef, dims) : similar(A, dims)

convert(::Type{A}, a::AbstractArray) where {A<:Array} = a isa A ? a : A(a)
convert(::Type{AbstractArray{T}}, a::AbstractArray) where {T} = with_eltype(T, a)
convert(::Type{AbstractArray{T,N}}, a::AbstractArray{<:Any,N}) where {T,N} = with_eltype(T, a)

AbstractArray{T}(a::AbstractArray) where {T} = copyto!(similar(a, T), a)
AbstractArray{T,N}(a::AbstractArray{<:Any,N}) where {T,N} = copyto!(similar(a, T), a)

with_eltype(::Type{T}, a::AbstractArray) where {T} = eltype(a) === T ? a : copyto!(similar(a, T), a)

function promote_rule(::Type{Array{A,N}}, ::Type{Array{B,N}}) where {A,B,N}
    T = promote_type(A, B)
    return T === A || T === B ? Array{T,N} : typejoin(Array{A,N}, Array{B,N})
end

# What `[items...]` and `T[items...]` call.
@primitive begin
    vect() = array_new(Vector{Any}, 0)
    vect(items::T...) where {T} = vector_of(T, items)
    getindex(::Type{T}) where {T} = array_new(Vector{T}, 0)
end
vect(items...) = vector_of(promoted_typeof(items), items)
getindex(::Type{T}, items...) where {T} = vector_of(T, items)

function vector_of(::Type{T}, items::Tuple) where {T}
    v = array_new(Vector{T}, nfields(items))
    i = 0
    while lt_int(i, nfields(items))
        i = add_int(i, 1)
        x = getfield(items, i)
        array_set!(v, x isa T ? x : convert(T, x), i)
    end
    return v
end

promoted_typeof(::Tuple{}) = Union{}
promoted_typeof(::Tuple{T,Vararg{T}}) where {T} = T
function promoted_typeof(items::Tuple)
    nfields(items) <= 4 && return promote_type(typeof(items[1]), promoted_typeof(tuple_tail(items)))
    T = Union{}
    for x in items
        T = promote_type(T, typeof(x))
    end
    return T
end

"""
`zeros([T,] dims...)` is an array of zeros, by default of type `Float64`.

Example:

    zeros(2)  # => [0.0, 0.0]
    zeros(Int, 2, 2)  # => [0 0; 0 0]
"""
zeros(dims::Extent...) = zeros(Float64, dims...)
function zeros(::Type{T}, dims::Extent...) where {T}
    a = array_of_shape(Array{T}, shape_of(dims))
    # New memory is cleared already.
    return a isa Array && T <: Union{Bool,BitInteger,IEEEFloat} && isconcretetype(T) ? a : fill!(a, zero(T))
end

"""
`ones([T,] dims...)` is an array of ones, by default of type `Float64`.

Example:

    ones(Int, 3)  # => [1, 1, 1]
"""
ones(dims::Extent...) = ones(Float64, dims...)
ones(::Type{T}, dims::Extent...) where {T} = fill!(array_of_shape(Array{T}, shape_of(dims)), one(T))

"""
`fill(x, dims...)` is an array whose every element is `x` itself, not a copy of it.

Example:

    fill("x", 3)  # => ["x", "x", "x"]
"""
fill(x, dims::Extent...) = fill!(array_of_shape(Array{typeof(x)}, shape_of(dims)), x)

"""
Sets every element of an array to `x`.

Example:

    fill!([1, 2], 0)  # => [0, 0]
"""
function fill!(a::AbstractArray, x)
    for i in eachindex(a)
        a[i] = x
    end
    return a
end

# Doubling what is filled takes few steps, so a large array needs no compiled loop.
function fill!(a::Array{T}, x) where {T}
    value = convert(T, x)
    n = array_length(a)
    done = min(n, 16)
    for i in 1:done
        array_set!(a, value, i)
    end
    while done < n
        count = min(done, n - done, 4096)
        array_copy!(a, done + 1, a, 1, count)
        done += count
    end
    return a
end

"""
A new collection that holds the same items. The items themselves are not copied.

Example:

    a = [1, 2]; b = copy(a); b[1] = 9
    a  # => [1, 2]
"""
copy(a::AbstractArray) = copyto!(similar(a), a)
@primitive copy(a::Array) = array_copy!(array_new(typeof(a), size(a)...), 1, a, 1, array_length(a))

"Makes `dest` hold just what `source` holds. A vector, a set or a dictionary changes its length for that."
copy!(dest::AbstractVector, source::AbstractVector) =
    copyto!(length(dest) == length(source) ? dest : resize!(dest, length(source)), source)
function copy!(dest::AbstractArray, source::AbstractArray)
    size(dest) == size(source) || throw(ArgumentError("arrays must have the same axes for `copy!`; try `copyto!`"))
    return copyto!(dest, source)
end
copy!(dest::AbstractSet, source::AbstractSet) = dest === source ? dest : union!(empty!(dest), source)
copy!(dest::AbstractDict, source::AbstractDict) = dest === source ? dest : merge!(empty!(dest), source)

"""
    copyto!(dest, [at,] source)
    copyto!(dest, at, source, source_at[, count])

Copies items into `dest`, from its linear index `at` on.

Example:

    copyto!([0, 0, 0], [1, 2])  # => [1, 2, 0]
"""
copyto!(dest::AbstractArray, source) = copyto!(dest, 1, source)
copyto!(dest::AbstractArray, at::Integer, source::AbstractArray) = copyto!(dest, at, source, 1, length(source))
copyto!(dest::AbstractArray, at::Integer, source, source_at::Integer) =
    copyto!(dest, at, source, source_at, length(source) - source_at + 1)
copyto!(dest::AbstractArray, at::Integer, source, source_at::Integer, count::Integer) =
    copyto!(dest, at, collect(Take(source, source_at + count - 1)), source_at, count)

function copyto!(dest::AbstractArray, at::Integer, source)
    i = Int(at)
    for x in source
        i > length(dest) && throw(ArgumentError("destination has fewer elements than required"))
        dest[i] = x
        i += 1
    end
    return dest
end

function copyto!(dest::AbstractArray, at::Integer, source::AbstractArray, source_at::Integer, count::Integer)
    checked_count(count) == 0 && return dest
    return copy_elements!(dest, Int(at), source, Int(source_at), Int(count))
end

function copyto!(dest::AbstractArray, into::CartesianIndices, source::AbstractArray, from::CartesianIndices)
    size(into) == size(from) || throw(ArgumentError("source and destination must have same size"))
    dest[into] = source[from]
    return dest
end

function copyto!(dest::AbstractVecOrMat, rows::AbstractRange{Int}, columns::AbstractRange{Int},
    source::AbstractVecOrMat, source_rows::AbstractRange{Int}, source_columns::AbstractRange{Int})
    return copyto!(dest, CartesianIndices((rows, columns)), source, CartesianIndices((source_rows, source_columns)))
end

copy_elements!(dest::Array{T}, at::Int, source::Array{T}, source_at::Int, count::Int) where {T} =
    array_copy!(dest, at, source, source_at, count)

function copy_elements!(dest::AbstractArray, at::Int, given::AbstractArray, source_at::Int, count::Int)
    checkbounds(dest, at:at+count-1)
    checkbounds(given, source_at:source_at+count-1)
    return copy_each!(dest, at, unaliased(dest, given), source_at, count)
end

# This is compiled apart for a source and for its copy, which may be of different types.
@noinline function copy_each!(dest::AbstractArray, at::Int, source::AbstractArray, source_at::Int, count::Int)
    if count == length(source)
        for x in source
            dest[at] = x
            at += 1
        end
    else
        for i in 0:count-1
            dest[at+i] = source[source_at+i]
        end
    end
    return dest
end
