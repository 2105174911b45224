# Arithmetic on whole arrays that works element by element. Products of matrices are in `LinearAlgebra`.

export clamp!, conj!, kron, kron!

"The Kronecker product: a copy of `b` for each element of `a`, multiplied by it."
function kron end

"`kron!(dest, a, b)` stores `kron(a, b)` in `dest`."
function kron! end

# A broadcast over no dimensions gives a bare element, where arithmetic gives an array.
as_array_like(result, ::AbstractArray) = result
as_array_like(result, ::AbstractArray{<:Any,0}) = fill(result)

+(a::AbstractArray, b::AbstractArray) = isempty(common_size(a, b)) ? fill(broadcast(+, a, b)) : broadcast(+, a, b)
-(a::AbstractArray, b::AbstractArray) = isempty(common_size(a, b)) ? fill(broadcast(-, a, b)) : broadcast(-, a, b)
+(a::AbstractArray{<:Number}) = a
*(a::AbstractArray{<:Number}) = a
-(a::AbstractArray) = as_array_like(broadcast(-, a), a)
*(x::Number, a::AbstractArray) = as_array_like(broadcast(*, x, a), a)
*(a::AbstractArray, x::Number) = as_array_like(broadcast(*, a, x), a)
/(a::AbstractArray, x::Number) = as_array_like(broadcast(/, a, x), a)
//(a::AbstractArray, x::Number) = broadcast(//, a, x)
\(x::Number, a::AbstractArray) = as_array_like(broadcast(\, x, a), a)

zero(a::AbstractArray{T}) where {T} =
    T <: Union{Number,Missing} ? fill!(similar(a, typeof(zero(T))), zero(T)) : map(zero, a)
iszero(a::AbstractArray) = all(iszero, a)
isreal(a::AbstractArray) = eltype(a) <: Real || all(isreal, a)
real(a::AbstractArray) = eltype(a) <: Real ? a : as_array_like(broadcast(real, a), a)
imag(a::AbstractArray) = as_array_like(broadcast(imag, a), a)
reim(a::AbstractArray) = (real(a), imag(a))
conj(a::AbstractArray) = eltype(a) <: Real ? a : as_array_like(broadcast(conj, a), a)
float(a::AbstractArray) = eltype(a) <: AbstractFloat ? a : as_array_like(broadcast(float, a), a)
complex(a::AbstractArray) = eltype(a) <: Complex ? a : as_array_like(broadcast(complex, a), a)

"Limits each element of an array to lie between `low` and `high`."
function clamp!(a::AbstractArray, low, high)
    for i in eachindex(a)
        a[i] = clamp(a[i], low, high)
    end
    return a
end

"Conjugates each element of an array."
conj!(a::AbstractArray) = a .= conj.(a)
