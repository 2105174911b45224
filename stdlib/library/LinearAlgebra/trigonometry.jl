# Trigonometric and hyperbolic functions of square matrices, and their inverses.

import Base: sin, cos, tan, sinh, cosh, tanh, asin, acos, atan, asinh, acosh, atanh

cosh(a::AbstractMatrix) = (exp(a) + exp(-a)) / 2
sinh(a::AbstractMatrix) = (exp(a) - exp(-a)) / 2
tanh(a::AbstractMatrix) = sinh(a) / cosh(a)
cos(a::AbstractMatrix) = eltype(a) <: Real ? real(cis(a)) : cosh(im * a)
sin(a::AbstractMatrix) = eltype(a) <: Real ? imag(cis(a)) : -im * sinh(im * a)
tan(a::AbstractMatrix) = sin(a) / cos(a)

asin(a::AbstractMatrix) = inverse_function(t -> -im * log(im * t + sqrt(I - t^2)), asin, a)
acos(a::AbstractMatrix) = inverse_function(t -> -im * log(t + im * sqrt(I - t^2)), acos, a)
atan(a::AbstractMatrix) = inverse_function(t -> im * (log(I - im * t) - log(I + im * t)) / 2, atan, a)
asinh(a::AbstractMatrix) = inverse_function(t -> log(t + sqrt(I + t^2)), asinh, a)
acosh(a::AbstractMatrix) = inverse_function(t -> log(t + sqrt(t - I) * sqrt(t + I)), acosh, a)
atanh(a::AbstractMatrix) = inverse_function(t -> (log(I + t) - log(I - t)) / 2, atanh, a)

# The `formula` gives `f` of a complex triangular matrix.
function inverse_function(formula, f, a::AbstractMatrix)
    check_untracked(string(f), a)
    a isa Diagonal && return Diagonal(f.(a.diag))
    ishermitian(a) && return with_eigenvalues(f, a, hermitian_eigen(float_matrix(a))...)
    t, z = triangular_schur(float_matrix(a))
    return z * formula(complex(t)) * z'
end

has_real_value(::Union{typeof(atan),typeof(asinh)}, ::Real) = true
has_real_value(::Union{typeof(asin),typeof(acos),typeof(atanh)}, x::Real) = abs(x) <= 1
has_real_value(::typeof(acosh), x::Real) = x >= 1

Base.sind(a::AbstractMatrix) = sin(deg2rad.(a))
Base.cosd(a::AbstractMatrix) = cos(deg2rad.(a))
Base.tand(a::AbstractMatrix) = tan(deg2rad.(a))
Base.asind(a::AbstractMatrix) = rad2deg.(asin(a))
Base.acosd(a::AbstractMatrix) = rad2deg.(acos(a))
Base.atand(a::AbstractMatrix) = rad2deg.(atan(a))
