# Arithmetic on whole arrays that works element by element. Products of matrices are in `LinearAlgebra`.

export clamp!, conj!, kron

"The Kronecker product: a copy of `b` for each element of `a`, multiplied by it."
function kron end

+(a::AbstractArray, b::AbstractArray) = (common_size(a, b); broadcast(+, a, b))
-(a::AbstractArray, b::AbstractArray) = (common_size(a, b); broadcast(-, a, b))
+(a::AbstractArray{<:Number}) = a
-(a::AbstractArray) = broadcast(-, a)
*(x::Number, a::AbstractArray) = broadcast(*, x, a)
*(a::AbstractArray, x::Number) = broadcast(*, a, x)
/(a::AbstractArray, x::Number) = broadcast(/, a, x)
//(a::AbstractArray, x::Number) = broadcast(//, a, x)
\(x::Number, a::AbstractArray) = broadcast(\, x, a)

zero(a::AbstractArray{T}) where {T} = T <: Number ? fill!(similar(a, typeof(zero(T))), zero(T)) : map(zero, a)
iszero(a::AbstractArray) = all(iszero, a)
isreal(a::AbstractArray) = eltype(a) <: Real || all(isreal, a)
real(a::AbstractArray) = eltype(a) <: Real ? a : broadcast(real, a)
imag(a::AbstractArray) = broadcast(imag, a)
reim(a::AbstractArray) = (real(a), imag(a))
conj(a::AbstractArray) = eltype(a) <: Real ? a : broadcast(conj, a)
float(a::AbstractArray) = eltype(a) <: AbstractFloat ? a : broadcast(float, a)
complex(a::AbstractArray) = eltype(a) <: Complex ? a : broadcast(complex, a)

"Limits each element of an array to lie between `low` and `high`."
function clamp!(a::AbstractArray, low, high)
    for i in eachindex(a)
        a[i] = clamp(a[i], low, high)
    end
    return a
end

"Conjugates each element of an array."
conj!(a::AbstractArray) = a .= conj.(a)
