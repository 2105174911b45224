# Powers, roots, exponentials and logarithms of square matrices.

function ^(a::AbstractMatrix, n::Integer)
    checksquare(a)
    n < 0 && return inv(a)^-widen(n)
    n isa BigInt && eltype(a) <: BitInteger && return Matrix{BigInt}(a)^n
    n == 0 && return one(a)
    n == 1 && return copy(a)
    root = (a * a)^(n >> 1)
    return isodd(n) ? a * root : root
end

const TERMS_OF_EXPONENTIAL = 18

# The series converges quickly for a matrix of norm below 1, and squaring undoes the scaling.
function Base.exp(a::AbstractMatrix)
    # Each squaring doubles the error, which a narrow float has no digits to spare for.
    eltype(a) <: Union{Float32,ComplexF32} && return Matrix{eltype(a)}(exp(widen.(a)))
    halvings = max(frexp(opnorm(a, 1))[2], 0)
    small = float(a) / ldexp(one(real(float(eltype(a)))), halvings)
    total = one(small)
    for k in TERMS_OF_EXPONENTIAL:-1:1
        total = small * total / k + I
    end
    for _ in 1:halvings
        total *= total
    end
    return total
end

Base.cis(a::AbstractMatrix) = exp(im * a)
^(x::Number, a::AbstractMatrix) = exp(log(x) * a)

function Base.sqrt(a::AbstractMatrix)
    check_untracked("sqrt", a)
    ishermitian(a) || return through_schur(triangular_sqrt, a)
    values, vectors = hermitian_eigen(float_matrix(a))
    # Rounding may take an eigenvalue of a semidefinite matrix just below zero.
    negligible = length(values) * eps(eltype(values)) * norm(values, Inf)
    return with_eigenvalues(sqrt, a, map(x -> -negligible <= x < 0 ? zero(x) : x, values), vectors)
end

function Base.log(a::AbstractMatrix)
    check_untracked("log", a)
    ishermitian(a) || return through_schur(triangular_log, a)
    return with_eigenvalues(log, a, hermitian_eigen(float_matrix(a))...)
end

function Base.cbrt(a::AbstractMatrix{<:Real})
    check_untracked("cbrt", a)
    if !issymmetric(a)
        t, z = triangular_schur(float_matrix(a))
        return triangular_like(a, real(z * triangular_cbrt(t) * z'))
    end
    values, vectors = hermitian_eigen(float_matrix(a))
    return mirrored_like(a, vectors * (cbrt.(values) .* vectors'), true)
end

function ^(a::AbstractMatrix, p::Number)
    isinteger(p) && !is_tracked(p) && return float(a)^Int(p)
    check_untracked("^", a, p)
    ishermitian(a) && return with_eigenvalues(x -> x^p, a, hermitian_eigen(float_matrix(a))...)
    p isa Real || return exp(p * log(a))
    whole = floor(Int, p)
    fraction = p - whole == 0.5 ? sqrt(a) : through_schur(t -> triangular_power(t, p - whole), a)
    return whole == 0 ? fraction : float(a)^whole * fraction
end

# `f` of a Hermitian matrix, from its eigenvalues and eigenvectors.
function with_eigenvalues(f, a::AbstractMatrix, values::Vector, vectors::Matrix)
    mapped = all(x -> has_real_value(f, x), values) ? f.(values) : f.(complex.(values))
    isdiag(a) || return mirrored_like(a, vectors * (mapped .* vectors'), eltype(mapped) <: Real)
    # A product would spread an infinite value over the zeros.
    diagonal = mapped[invperm(sortperm(real(diag(a))))] .+ zero(eltype(vectors))
    return mirrored_like(a, diagm(diagonal), eltype(mapped) <: Real)
end

has_real_value(f, x::Real) = x >= 0

# Restores the symmetry that rounding has broken, and the type of `a` if that declares it.
function mirrored_like(a::AbstractMatrix, result::Matrix, is_hermitian::Bool)
    if eltype(a) <: Real
        a isa Hermitian && eltype(result) <: Real && return Hermitian(result)
        return a isa Union{Mirrored,SymTridiagonal} ? Symmetric(result) : Matrix(Symmetric(result))
    end
    is_hermitian || return result
    return a isa Hermitian ? Hermitian(result) : Matrix(Hermitian(result))
end

# `f` takes an upper triangular matrix. It has a branch cut along the negative reals.
function through_schur(f, a::AbstractMatrix)
    t, z = triangular_schur(float_matrix(a))
    meets_cut = any(x -> isreal(x) && real(x) < 0, diag(t))
    result = z * f(meets_cut ? complex(t) : t) * z'
    return triangular_like(a, number_type(a) <: Real && !meets_cut ? real(result) : result)
end

triangular_like(a::AbstractMatrix, result::Matrix) = a isa PlainTriangular ? type_wrapper(typeof(a))(result) : result

# The recurrence of Björck and Hammarling, which solves `root * root == t` one column at a time.
function triangular_sqrt(t::Matrix)
    root = copy(t)
    for j in axes(t, 2)
        root[j, j] = sqrt(t[j, j])
        for i in j-1:-1:1
            iszero(root[i, j]) && continue
            root[i, j] /= root[i, i] + root[j, j]
            subtract_multiple!(root, j, root[i, j], root, i, 1:i-1)
        end
    end
    return root
end

# Smith's recurrence, which finds the root and its square together. A real eigenvalue keeps a real root.
function triangular_cbrt(t::Matrix{T}) where {T}
    root, square = zero(t), zero(t)
    for j in axes(t, 2)
        y = root[j, j] = isreal(t[j, j]) ? cbrt(real(t[j, j])) : t[j, j]^inv(real(T)(3))
        square[j, j] = y^2
        for i in j-1:-1:1
            x = root[i, i]
            inner = sum(k -> root[i, k] * root[k, j], i+1:j-1; init = zero(T))
            rest = t[i, j] - inner * y - sum(k -> square[i, k] * root[k, j], i+1:j-1; init = zero(T))
            root[i, j] = iszero(rest) ? rest : rest / (x^2 + x * y + y^2)
            square[i, j] = root[i, j] * (x + y) + inner
        end
    end
    return root
end

const TERMS_OF_LOGARITHM = 10

# Square roots bring the matrix near the identity, where the series of `2atanh((t - I) / (t + I))` converges quickly.
function triangular_log(t::Matrix)
    0 in diag(t) && throw(SingularException(findfirst(iszero, diag(t))))
    root, halvings = t, 0
    while 0.25 < opnorm(root - I, 1) < Inf
        root = triangular_sqrt(root)
        halvings += 1
    end
    ratio = substitute_back!(root - I, root + I)
    square, total = ratio * ratio, zero(ratio)
    for k in TERMS_OF_LOGARITHM:-1:1
        total = square * total + one(eltype(t)) / (2k - 1) * I
    end
    logarithm = ratio * total * ldexp(one(real(eltype(t))), halvings + 1)
    logarithm[diagind(t)] = log.(diag(t))
    return logarithm
end

function triangular_power(t::Matrix{T}, p::Real) where {T}
    exponent = convert(real(T), p)
    power = exp(exponent * triangular_log(t))
    power[diagind(t)] = diag(t) .^ exponent
    return power
end
