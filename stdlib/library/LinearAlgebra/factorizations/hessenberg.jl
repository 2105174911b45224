# The Hessenberg form of a square matrix, which stays one when a multiple of `I` is added.

export Hessenberg, hessenberg, hessenberg!

"What `hessenberg` gives: `Q * H * Q' + μ * I` is the matrix, and `Q` is unitary. It destructures into `Q`, `H` and `μ`."
struct Hessenberg{T,M<:AbstractMatrix,S<:Number} <: Factorization{T}
    Q::Matrix{T}
    H::M
    μ::S
end

"`hessenberg(a)` changes the basis of a matrix so that it is zero below its first subdiagonal."
function hessenberg(a::AbstractMatrix)
    t, z = hessenberg_form(float_matrix(a))
    h = a isa SelfAdjoint ? SymTridiagonal(real(diag(t)), real(diag(t, -1))) : UpperHessenberg(t)
    return Hessenberg(z, h, false)
end

"Like `hessenberg`, but may overwrite the matrix."
hessenberg!(a::AbstractMatrix) = hessenberg(a)

+(f::Hessenberg, u::UniformScaling) = Hessenberg(f.Q, f.H, f.μ + u.λ)
+(u::UniformScaling, f::Hessenberg) = f + u
-(f::Hessenberg, u::UniformScaling) = f + -u
-(u::UniformScaling, f::Hessenberg) = -f + u
-(f::Hessenberg) = f * -1
*(f::Hessenberg, x::Number) = Hessenberg(f.Q, f.H * x, f.μ * x)
*(x::Number, f::Hessenberg) = f * x

with_shift(f::Hessenberg) = f.H + f.μ * I

factors_of(f::Hessenberg) = (f.Q, f.H, f.μ)
size(f::Hessenberg) = size(f.H)
multiplied_out(f::Hessenberg) = f.Q * f.H * f.Q' + f.μ * I
solve!(f::Hessenberg, b::Array) = f.Q * (with_shift(f) \ (f.Q' * b))
det(f::Hessenberg) = det(with_shift(f))
logabsdet(f::Hessenberg) = logabsdet(with_shift(f))

function show(io::IO, ::PlainText, f::Hessenberg)
    show_factors(io, f, "Q factor" => f.Q, "H factor" => f.H)
    iszero(f.μ) || print(io, "\nwith shift μI for μ = ", f.μ)
end
