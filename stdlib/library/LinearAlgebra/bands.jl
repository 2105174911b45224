# Operations on banded matrices that need only the band, and so take time in proportion to the number of rows.

const WideBanded = Union{Bidiagonal{<:Number},Tridiagonal{<:Number},SymTridiagonal{<:Number}}
const BandedNumbers = Union{Diagonal{<:Number},WideBanded}

# The three middle diagonals and one beside them, so that there is a zero if the matrix has one outside its band.
band_items(a::BandedNumbers) = vcat(diag(a, -1), diag(a), diag(a, 1), diag(a, 2))

Base.:(==)(a::BandedNumbers, b::BandedNumbers) = size(a) == size(b) && band_items(a) == band_items(b)
Base.iszero(a::BandedNumbers) = iszero(band_items(a))
Base.reduce_items(::Unchanged, ::Adding, a::BandedNumbers, ::NoInit, ::Colon) = sum(band_items(a))
norm(a::BandedNumbers, p::Real = 2) = norm(band_items(a), p)
isbanded(a::BandedNumbers, low::Integer, high::Integer) = all(k -> low <= k <= high || iszero(diag(a, k)), -1:1)

*(d::Diagonal{<:Number}, a::WideBanded) = scaled_band(k -> d.diag[rows_of(a, k)] .* diag(a, k), a, d)
*(a::WideBanded, d::Diagonal{<:Number}) = scaled_band(k -> diag(a, k) .* d.diag[rows_of(a, -k)], a, d)

# The rows that diagonal `k` passes through.
rows_of(a::WideBanded, k::Int) = max(1, 1 - k):size(a, 1)-max(0, k)

# The matrix whose diagonal `k` is `diagonal(k)`. Scaling keeps the band of `a`, but not its symmetry.
function scaled_band(diagonal, a::WideBanded, d::Diagonal)
    common_size(a, d)
    a isa Bidiagonal || return Tridiagonal(diagonal(-1), diagonal(0), diagonal(1))
    return Bidiagonal(diagonal(0), diagonal(a.uplo == 'U' ? 1 : -1), Symbol(a.uplo))
end
