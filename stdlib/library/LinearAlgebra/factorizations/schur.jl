# The Schur form of a square matrix, and the matrix equations that it solves.

export Schur, schur, schur!, ordschur, ordschur!, sylvester, lyap

"What `schur` gives: `Z * T * Z'` is the matrix, and `Z` is unitary. It destructures into `T`, `Z` and `values`."
struct Schur{E,M<:AbstractMatrix{E},C<:AbstractVector} <: Factorization{E}
    T::M
    Z::M
    values::C
end

"""
`schur(a)` changes the basis of a matrix so that it is upper triangular. A real matrix stays real, and keeps a block of
two rows for each pair of conjugate eigenvalues. `Schur{Complex}(f)` removes those.
"""
function schur(a::AbstractMatrix)
    check_untracked("schur", a)
    return schur_of(block_schur(float_matrix(a))...)
end

schur(::AbstractMatrix, ::AbstractMatrix) = only_of_one_matrix("schur")

function schur_of(t::Matrix, z::Matrix)
    blocks = findall(!iszero, diag(t, -1))
    foreach(k -> equalize_diagonal!(t, z, k), blocks)
    values = isempty(blocks) ? diag(t) : complex(diag(t))
    for k in blocks
        spread = sqrt(abs(t[k, k+1])) * sqrt(abs(t[k+1, k]))
        values[k], values[k+1] = complex(t[k, k], spread), complex(t[k, k], -spread)
    end
    return Schur(t, z, values)
end

# In its standard form, a block has the real part of its eigenvalues twice on its diagonal.
function equalize_diagonal!(t::Matrix, z::Matrix, k::Int)
    t[k, k] == t[k+1, k+1] && return nothing
    sine, cosine = sincos(atan((t[k+1, k+1] - t[k, k]) / (t[k, k+1] + t[k+1, k])) / 2)
    rotate_basis!(t, z, k, cosine, sine)
    t[k, k] = t[k+1, k+1] = (t[k, k] + t[k+1, k+1]) / 2
    return nothing
end

"Like `schur`, but may overwrite the matrix."
schur!(a::AbstractMatrix) = schur(a)

Schur{Complex}(f::Schur) = schur_of(map(complex, without_blocks(f.T, f.Z))...)

"`ordschur(f, chosen)` reorders a Schur form so that the eigenvalues for which `chosen` is true come first."
function ordschur(f::Schur, chosen::AbstractVector{Bool})
    t, z, n = copy(f.T), copy(f.Z), size(f, 1)
    length(chosen) == n || throw(DimensionMismatch("there are $n eigenvalues, but $(length(chosen)) choices"))
    blocks = [k:k+(k < n && !iszero(t[k+1, k])) for k in 1:n if k == 1 || iszero(t[k, k-1])]
    passed = Int[]
    for block in blocks
        any(chosen[block]) || (push!(passed, length(block)); continue)
        for height in Iterators.reverse(passed)
            swap_blocks!(t, z, first(block)-height:first(block)-1, block)
            block = block .- height
        end
    end
    return schur_of(t, z)
end

"Like `ordschur`, but may overwrite the factors."
ordschur!(f::Schur, chosen::AbstractVector{Bool}) = ordschur(f, chosen)

# The columns of `[x; I]` span the space that belongs to the lower block, and become the first of the new basis.
function swap_blocks!(t::Matrix, z::Matrix, upper::UnitRange{Int}, lower::UnitRange{Int})
    t[upper, upper] == t[lower, lower] && return nothing
    x = sylvester(t[upper, upper], -t[lower, lower], t[upper, lower])
    q, both = collect(qr([x; I(length(lower))]).Q), first(upper):last(lower)
    t[both, :] = q' * t[both, :]
    t[:, both] *= q
    z[:, both] *= q
    t[both[length(lower)+1:end], both[1:length(lower)]] .= 0
    return nothing
end

function Base.getproperty(f::Schur, name::Symbol)
    return getfield(f, name === :Schur ? :T : name === :vectors ? :Z : name)
end

factors_of(f::Schur) = (f.T, f.Z, f.values)
size(f::Schur) = size(f.T)
multiplied_out(f::Schur) = f.Z * f.T * f.Z'
solve!(f::Schur, b::Array) = f.Z * (f.T \ (f.Z' * b))
show(io::IO, ::PlainText, f::Schur) =
    show_factors(io, f, "T factor" => f.T, "Z factor" => f.Z, "eigenvalues" => f.values)

"`sylvester(a, b, c)` is the `x` for which `a * x + x * b + c` is zero."
sylvester(a::Union{Real,Complex}, b::Union{Real,Complex}, c::Union{Real,Complex}) = -c / (a + b)

# The method of Bartels and Stewart: with triangles in place of `a` and `b`, each column follows from those before it.
function sylvester(a::AbstractMatrix, b::AbstractMatrix, c::AbstractMatrix)
    check_untracked("sylvester", a, b)
    (s, u), (t, v) = triangular_schur(float_matrix(a)), triangular_schur(float_matrix(b))
    x = -(u' * c * v)
    for j in axes(x, 2)
        x[:, j] = substitute_back!(x[:, j] - x[:, 1:j-1] * t[1:j-1, j], s + t[j, j] * I)
    end
    solution = u * x * v'
    return all(part -> number_type(part) <: Real, (a, b, c)) ? real(solution) : solution
end

"`lyap(a, c)` is the `x` for which `a * x + x * a' + c` is zero."
lyap(a::AbstractMatrix, c::AbstractMatrix) = sylvester(a, a', c)
lyap(a::Union{Real,Complex}, c::Union{Real,Complex}) = -c / 2real(a)
