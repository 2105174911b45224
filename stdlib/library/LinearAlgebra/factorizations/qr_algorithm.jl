# The QR algorithm, which makes a square matrix triangular by a unitary change of basis.
# A Hermitian matrix becomes diagonal. See Golub and Van Loan, "Matrix Computations", chapters 7 and 8.

const MOST_STEPS_FOR_EIGENVALUE = 300

not_converged() = error("the QR algorithm did not converge")

# `t` and `z` such that `z * t * z'` is `a`, and `t` is zero below its first subdiagonal, which is real.
function hessenberg_form(a::Matrix{T}) where {T}
    n = checksquare(a)
    t, z = copy(a), Matrix{T}(I, n, n)
    for k in 1:n-1
        h, image = reflection_onto_axis(t[k+1:n, k], k + 1)
        t[k+1:n, k] .= zero(T)
        t[k+1, k] = image
        change_basis!(t, z, h, n)
    end
    return t, z
end

# Left of where `h` starts, and below `last_row`, `t` has nothing to change.
function change_basis!(t::Matrix, z::Matrix, h::Reflection, last_row::Int)
    iszero(h.τ) && return nothing
    reflect_columns!(h', t, h.start:size(t, 2))
    reflect_rows!(t, h, 1:last_row)
    reflect_rows!(z, h, axes(z, 1))
    return nothing
end

# Multiplies columns `k` and `k + 1` by the rotation whose first column is `(c, s)`.
function rotate_columns!(a::Matrix, k::Int, c::Number, s::Number)
    for i in axes(a, 1)
        x, y = a[i, k], a[i, k+1]
        a[i, k], a[i, k+1] = x * c + y * s, y * conj(c) - x * conj(s)
    end
end

function rotate_basis!(t::Matrix, z::Matrix, k::Int, c::Number, s::Number)
    for j in axes(t, 2)
        x, y = t[k, j], t[k+1, j]
        t[k, j], t[k+1, j] = conj(c) * x + conj(s) * y, c * y - s * x
    end
    rotate_columns!(t, k, c, s)
    rotate_columns!(z, k, c, s)
end

# `t` and `z` such that `z * t * z'` is `a`, and `t` is upper triangular. But real arithmetic leaves a block of two rows
# for each pair of conjugate eigenvalues.
function block_schur(a::Matrix{T}) where {T}
    n = checksquare(a)
    check_finite(a)
    istriu(a) && return copy(a), Matrix{T}(I, n, n)
    istril(a) && return reverse(a), reverse(Matrix{T}(I, n, n); dims = 2)
    scale = binary_scale(a)
    t, z = hessenberg_form(a / scale)
    deflate!(t, z)
    return t * scale, z
end

# Like `block_schur`, without the blocks. `t` and `z` are real if `a` and its eigenvalues are.
triangular_schur(a::Matrix) = without_blocks(block_schur(a)...)

function without_blocks(t::Matrix, z::Matrix)
    istriu(t) && return t, z
    scale = binary_scale(t)
    upper, basis = complex(t / scale), complex(z)
    for k in 1:size(t, 1)-1
        iszero(t[k+1, k]) && continue
        split_block!(upper, basis, k)
        upper[k+1, k+1] = conj(upper[k, k])
    end
    return upper * scale, basis
end

# Takes steps on the last block that has no zero on its subdiagonal, until one or two rows split off from it.
function deflate!(t::Matrix, z::Matrix)
    high, steps = size(t, 1), 0
    while high > 1
        low = block_start!(t, high)
        if high - low >= 2
            steps += 1
            steps > MOST_STEPS_FOR_EIGENVALUE && not_converged()
            francis_step!(t, z, low, high, steps % 10 == 0)
        else
            low < high && split_block!(t, z, low)
            high, steps = low - 1, 0
        end
    end
end

function block_start!(t::Matrix{T}, high::Int) where {T}
    for k in high:-1:2
        nearby = abs(t[k-1, k-1]) + abs(t[k, k])
        abs(t[k, k-1]) <= eps(real(T)) * max(nearby, eps(real(T))) || continue
        t[k, k-1] = zero(T)
        return k
    end
    return 1
end

# Shifts by both eigenvalues of the last two rows. Some matrices, such as cycles, don't move without another shift.
function francis_step!(t::Matrix{T}, z::Matrix{T}, low::Int, high::Int, is_stuck::Bool) where {T}
    p, q, coupling = t[high-1, high-1], t[high, high], t[high-1, high] * t[high, high-1]
    if is_stuck
        spread = abs(t[high, high-1]) + abs(t[high-1, high-2])
        p = q = q + 3spread / 4
        coupling = convert(T, -7spread^2 / 16)
    end
    corner, below = t[low, low], t[low+1, low]
    bulge = T[(corner - p) * (corner - q) - coupling + t[low, low+1] * below,
        below * ((corner - p) + (t[low+1, low+1] - q)), below * t[low+2, low+1]]
    for k in low:high-1
        rows = k:min(k + 2, high)
        h, image = reflection_onto_axis(k == low ? bulge : t[rows, k-1], k)
        if k > low
            t[rows, k-1] .= zero(T)
            t[k, k-1] = image
        end
        change_basis!(t, z, h, min(k + 3, high))
    end
end

# Makes the block in rows `k` and `k + 1` triangular, unless it is real and its eigenvalues are not.
function split_block!(t::Matrix{T}, z::Matrix{T}, k::Int) where {T}
    a, b, c, d = t[k, k], t[k, k+1], t[k+1, k], t[k+1, k+1]
    half = (a - d) / 2
    discriminant = half * half + b * c
    T <: Real && discriminant < 0 && return nothing
    root = sqrt(discriminant)
    # Of the two roots, this one suffers no cancellation.
    offset = real(conj(half) * root) < 0 ? half - root : half + root
    radius = hypot(abs(offset), abs(c))
    rotate_basis!(t, z, k, offset / radius, c / radius)
    t[k, k], t[k+1, k], t[k+1, k+1] = d + offset, zero(T), iszero(offset) ? d : d - b / offset * c
    return nothing
end

# Makes the symmetric tridiagonal matrix with the diagonals `d` and `e` diagonal, and rotates the columns of `z` alike.
function diagonalize!(d::Vector{R}, e::Vector{R}, z::Matrix{R}) where {R}
    high, steps = length(d), 0
    while high > 1
        low = high
        while low > 1 && abs(e[low-1]) > eps(R) * max(sqrt(abs(d[low-1] * d[low])), eps(R)^2)
            low -= 1
        end
        if high - low >= 2
            steps += 1
            steps > MOST_STEPS_FOR_EIGENVALUE && not_converged()
            wilkinson_step!(d, e, z, low, high)
        else
            low < high && split_pair!(d, e, z, low)
            high, steps = low - 1, 0
        end
    end
end

# The tangent of the smaller rotation that makes rows `k` and `k + 1` diagonal.
function pair_tangent(d::Vector, e::Vector, k::Int)
    half = (d[k] - d[k+1]) / 2
    return e[k] / (half + copysign(hypot(half, e[k]), half))
end

function split_pair!(d::Vector, e::Vector, z::Matrix, k::Int)
    tangent = pair_tangent(d, e, k)
    cosine = inv(hypot(one(tangent), tangent))
    d[k] += tangent * e[k]
    d[k+1] -= tangent * e[k]
    rotate_columns!(z, k, cosine, cosine * tangent)
end

function wilkinson_step!(d::Vector, e::Vector, z::Matrix, low::Int, high::Int)
    shift = d[high] - pair_tangent(d, e, high - 1) * e[high-1]
    x, bulge = d[low] - shift, e[low]
    for k in low:high-1
        radius = hypot(x, bulge)
        c, s = iszero(radius) ? (one(x), zero(x)) : (x / radius, bulge / radius)
        k > low && (e[k-1] = radius)
        mixed = s * (d[k+1] - d[k]) + 2c * e[k]
        d[k] += s * mixed
        d[k+1] -= s * mixed
        x = e[k] = c * mixed - e[k]
        if k + 1 < high
            bulge = s * e[k+1]
            e[k+1] *= c
        end
        rotate_columns!(z, k, c, s)
    end
end
