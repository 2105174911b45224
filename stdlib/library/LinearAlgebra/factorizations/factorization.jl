# What all factorizations share. Each has methods of `size`, `factors_of`, `multiplied_out` and `solve!`.

export Factorization, issuccess, NoPivot, RowMaximum, RowNonZero, ColumnNorm

"A matrix with elements of type `T`, held as a product of simpler ones. `Matrix(f)` multiplies them."
abstract type Factorization{T} end

"Tells `lu`, `cholesky` or `qr` to keep the order of rows and columns."
struct NoPivot end

"Tells `lu` to take the largest element that remains in a column as the pivot, and `cholesky` that on the diagonal."
struct RowMaximum end

"Tells `lu` to take the first element that remains in a column and is not zero as the pivot."
struct RowNonZero end

const RowPivoting = Union{NoPivot,RowMaximum,RowNonZero}

"Tells `qr` to take the longest column that remains next."
struct ColumnNorm end

"Whether `lu` or `cholesky` succeeded. With `check = false` they don't throw when they fail."
function issuccess end

Base.eltype(::Type{<:Factorization{T}}) where {T} = T
size(f::Factorization, dim::Integer) = dim <= 2 ? size(f)[dim] : 1
Base.iterate(f::Factorization, state::Int = 1) = iterate(factors_of(f), state)
Base.Matrix(f::Factorization) = Matrix(multiplied_out(f))
Base.Array(f::Factorization) = Matrix(f)
Base.AbstractArray(f::Factorization) = Matrix(f)
Base.AbstractMatrix(f::Factorization) = Matrix(f)
Base.convert(::Type{A}, f::Factorization) where {A<:AbstractArray} = convert(A, Matrix(f))
Base.convert(::Type{<:Factorization{T}}, f::Factorization) where {T} = Factorization{T}(f)

function Factorization{T}(f::Factorization) where {T}
    eltype(f) === T && return f
    # Orders of rows stay integers, and singular values stay real.
    function converted(part)
        (part isa AbstractArray && !(eltype(part) <: Integer)) || return part
        return convert(AbstractArray{f isa SVD && part isa AbstractVector ? real(T) : T}, part)
    end
    return type_wrapper(typeof(f))(map(converted, stored_parts(f))...)
end

function Base.propertynames(f::Factorization, private::Bool = false)
    return private ? Tuple(union(factor_names(f), fieldnames(typeof(f)))) : factor_names(f)
end

factor_names(f::Factorization) = fieldnames(typeof(f))

stored_parts(f::Factorization) = ntuple(i -> getfield(f, i), nfields(f))
Base.:(==)(f::Factorization, g::Factorization) =
    nameof(typeof(f)) === nameof(typeof(g)) && stored_parts(f) == stored_parts(g)
Base.isequal(f::Factorization, g::Factorization) =
    nameof(typeof(f)) === nameof(typeof(g)) && isequal(stored_parts(f), stored_parts(g))
Base.hash(f::Factorization, h::UInt) = hash(stored_parts(f), h)
Base.copy(f::Factorization) = deepcopy(f)

function \(f::Factorization{T}, b::AbstractVecOrMat) where {T}
    check_rows(size(f, 1), b)
    return solve!(f, Array{promote_type(T, number_type(b))}(b))
end

/(b::AbstractVecOrMat, f::Factorization) = copy((f' \ b')')
inv(f::Factorization{T}) where {T} = f \ Matrix{T}(I, checksquare(f), size(f, 1))

# Solving with the adjoint is rare, so it factorizes anew.
struct AdjointFactorization{T,F<:Factorization{T}} <: Factorization{T}
    parent::F
end

adjoint(f::Factorization{T}) where {T} = AdjointFactorization{T,typeof(f)}(f)
adjoint(f::AdjointFactorization) = f.parent
parent(f::AdjointFactorization) = f.parent
transpose(f::Factorization{<:Real}) = f'
transpose(f::Factorization) = throw(ArgumentError("of the complex factorizations, only `lu` has a transpose"))
size(f::AdjointFactorization) = reverse(size(f.parent))
multiplied_out(f::AdjointFactorization) = multiplied_out(f.parent)'
solve!(f::AdjointFactorization, b::Array) = multiplied_out(f) \ b

function show_factors(io::IO, f::Factorization, parts::Pair...)
    print(io, typeof(f))
    for (title, part) in parts
        print(io, '\n', title, part isa AbstractQ ? ": " : ":\n")
        show(io, PlainText(), part)
    end
end

# An iteration that stops when the values have converged leaves their derivatives unconverged.
function check_untracked(name::String, items...)
    is_tracked(items...) || return nothing
    throw(ArgumentError("cannot differentiate `$name` of a matrix"))
end

# A power of two near the largest element. Dividing by it is exact, and keeps squares from overflow and underflow.
function binary_scale(a::Matrix{T}) where {T}
    largest = maximum(abs, a; init = zero(real(T)))
    return iszero(largest) || !isfinite(largest) ? one(largest) : ldexp(one(largest), exponent(largest))
end

only_of_one_matrix(name::String) = throw(ArgumentError("the `$name` of two matrices is not part of Fourtrack"))
