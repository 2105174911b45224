# Eigenvalues and eigenvectors.

export Eigen, eigen, eigen!, eigvals, eigvals!, eigvecs, eigmax, eigmin

"What `eigen` gives: the eigenvalues in `values`, and the eigenvectors as the columns of `vectors`. It destructures so."
struct Eigen{T,V,M<:AbstractMatrix{T},C<:AbstractVector{V}} <: Factorization{T}
    values::C
    vectors::M
end

eigenvalue_order(x::Number) = (real(x), imag(x))

"""
    eigen(a; scale = true, sortby)
    eigen(a, b)

The eigenvalues, in order of their real and then imaginary parts or of `sortby`, and eigenvectors of length 1.
With `b`, they solve `a * v == λ * b * v`. With `scale`, rows and columns are balanced first.
"""
function eigen(a::AbstractMatrix; permute::Bool = true, scale::Bool = true,
    sortby = a isa Diagonal ? nothing : eigenvalue_order)
    check_untracked("eigen", a)
    a isa Diagonal && sortby === nothing && return Eigen(diag(a), Diagonal(ones(float(eltype(a)), size(a, 1))))
    grid = float_matrix(a)
    values, vectors = ishermitian(grid) ? hermitian_eigen(grid) : general_eigen(grid, scale)
    return sorted_eigen(values, vectors, sortby)
end

function eigen(a::AbstractMatrix, b::AbstractMatrix; sortby = eigenvalue_order)
    check_untracked("eigen", a, b)
    if ishermitian(a) && isposdef(b)
        upper = cholesky(b).U
        values, vectors = eigen(Hermitian(upper' \ a / upper); sortby)
        return Eigen(values, upper \ vectors)
    end
    values, vectors = eigen(b \ a; sortby)
    return Eigen(values, vectors ./ maximum(pivot_size, vectors; dims = 1))
end


# Of a matrix with real eigenvalues, those at some places in their order, or those above `low` and up to `high`.
eigen(a::SelfAdjoint, places::UnitRange) = part_of(eigen(a), places)
eigen(a::SelfAdjoint, low::Real, high::Real) = (f = eigen(a); part_of(f, low .< f.values .<= high))
eigvals(a::SelfAdjoint, places::UnitRange) = eigvals(a)[places]
eigvals(a::SelfAdjoint, low::Real, high::Real) = filter(x -> low < x <= high, eigvals(a))

part_of(f::Eigen, picks::AbstractVector) = Eigen(f.values[picks], f.vectors[:, picks])

eigen(a::Number, b::Number) = eigen(fill(a, 1, 1), fill(b, 1, 1))

function sorted_eigen(values::Vector, vectors::Matrix, sortby)
    sortby === nothing && return Eigen(values, vectors)
    order = sortperm(values; by = sortby)
    return Eigen(values[order], vectors[:, order])
end

"The eigenvalues that `eigen` gives."
function eigvals(a::AbstractMatrix; permute::Bool = true, scale::Bool = true,
    sortby = a isa Union{Diagonal,AbstractTriangular} ? nothing : eigenvalue_order)
    values = unsorted_eigenvalues(a, scale)
    return sortby === nothing ? values : sort!(values; by = sortby)
end

eigvals(a::AbstractMatrix, b::AbstractMatrix; kw...) = eigen(a, b; kw...).values
eigvals(f::Eigen) = f.values

const SelfAdjoint = Union{Hermitian,Symmetric{<:Real},SymTridiagonal{<:Real}}

unsorted_eigenvalues(a::Union{Diagonal,AbstractTriangular}, ::Bool) = diag(a)
unsorted_eigenvalues(a::SelfAdjoint, ::Bool) = dense_hermitian_eigenvalues(float_matrix(a))

function unsorted_eigenvalues(a::AbstractMatrix, scale::Bool)
    check_untracked("eigvals", a)
    grid = float_matrix(a)
    ishermitian(grid) && return dense_hermitian_eigenvalues(grid)
    return diag(triangular_schur(scale ? balanced(grid)[1] : grid)[1])
end

dense_hermitian_eigenvalues(a::Matrix) = hermitian_eigen(a)[1]

"The eigenvectors that `eigen` gives, as the columns of a matrix."
eigvecs(a::AbstractMatrix, others::AbstractMatrix...; kw...) = eigen(a, others...; kw...).vectors
eigvecs(f::Eigen) = f.vectors

"Like `eigen`, but may overwrite the matrix."
eigen!(args...; kw...) = eigen(args...; kw...)

"Like `eigvals`, but may overwrite the matrix."
eigvals!(args...; kw...) = eigvals(args...; kw...)

"The largest eigenvalue. Complex ones throw `DomainError`."
eigmax(a::Union{Number,AbstractMatrix}; kw...) = maximum(real_eigenvalues(a; kw...))

"The smallest eigenvalue. Complex ones throw `DomainError`."
eigmin(a::Union{Number,AbstractMatrix}; kw...) = minimum(real_eigenvalues(a; kw...))

function real_eigenvalues(a::Union{Number,AbstractMatrix}; kw...)
    values = eigvals(a; kw...)
    return eltype(values) <: Real ? values : throw(DomainError(a, "`A` cannot have complex eigenvalues."))
end

factors_of(f::Eigen) = (f.values, f.vectors)
size(f::Eigen) = size(f.vectors)
multiplied_out(f::Eigen) = f.vectors * Diagonal(f.values) / f.vectors
solve!(f::Eigen, b::Array) = f.vectors * ((f.vectors \ b) ./ f.values)
det(f::Eigen) = prod(f.values)
isposdef(f::Eigen) = all(isposdef, f.values)
show(io::IO, ::PlainText, f::Eigen) = show_factors(io, f, "values" => f.values, "vectors" => f.vectors)

# Signs are arbitrary. Reducing from the last column and making the largest coordinate positive mostly gives LAPACK's.
function hermitian_eigen(a::Matrix{T}) where {T}
    check_finite(a)
    scale = binary_scale(a)
    t, z = hessenberg_form(reverse(a) / scale)
    values, rotations = real(diag(t)), Matrix{real(T)}(I, size(a)...)
    diagonalize!(values, real(diag(t, -1)), rotations)
    for column in eachcol(rotations)
        largest = maximum(abs, column) * (1 - sqrt(eps(real(T))))
        column[findfirst(x -> abs(x) >= largest, column)] < 0 && (column .= 0 .- column)
    end
    order = reverse!(sortperm(values; rev = true))
    return values[order] * scale, reverse(z; dims = 1) * rotations[:, order]
end

function general_eigen(a::Matrix{T}, scale::Bool) where {T}
    scaled, scales = scale ? balanced(a) : (a, ones(real(T), size(a, 1)))
    t, z = triangular_schur(scaled)
    values, vectors = diag(t), scales .* (z * triangular_eigenvectors(t))
    for k in eachindex(values)
        v = vectors[:, k]
        if T <: Real && isreal(values[k])
            vectors[:, k] = real(v) / norm(real(v))
        elseif T <: Real && k > 1 && values[k] == conj(values[k-1]) && imag(values[k]) < 0
            vectors[:, k] = conj(vectors[:, k-1])
        else
            # As in LAPACK, the largest element is real.
            largest = argmax(abs.(v))
            vectors[:, k] = v * conj(sign(v[largest])) / norm(v)
            vectors[largest, k] = real(vectors[largest, k])
        end
    end
    return values, vectors
end

function triangular_eigenvectors(t::Matrix{T}) where {T}
    x, R = one(t), real(T)
    for j in axes(t, 2)
        # A repeated eigenvalue is moved a little, so that its vector is finite.
        least = max(eps(R) * abs(t[j, j]), eps(R)^2 * norm(view(t, 1:j, j), Inf), floatmin(R))
        subtract_multiple!(x, j, one(T), t, j, 1:j-1)
        for k in j-1:-1:1
            gap = t[k, k] - t[j, j]
            x[k, j] /= abs(gap) < least ? convert(T, least) : gap
            subtract_multiple!(x, j, x[k, j], t, k, 1:k-1)
            abs(x[k, j]) > inv(eps(R)) && (x[:, j] /= abs(x[k, j]))
        end
    end
    return x
end

# Scales each row against its column by a power of two, so that large elements don't drown the small eigenvalues.
function balanced(given::Matrix{T}) where {T}
    a, scales = copy(given), ones(real(T), checksquare(given))
    check_finite(a)
    is_changed = !(istriu(a) || istril(a))
    while is_changed
        is_changed = false
        for k in eachindex(scales)
            column, row = norm(view(a, :, k)), norm(view(a, k, :))
            0 < column < Inf && 0 < row < Inf || continue
            factor = ldexp(one(row), div(exponent(row) - exponent(column), 2))
            column * factor + row / factor < 0.95 * (column + row) || continue
            a[:, k] *= factor
            a[k, :] /= factor
            scales[k] *= factor
            is_changed = true
        end
    end
    return a, scales
end
