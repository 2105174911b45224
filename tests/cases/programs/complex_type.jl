# A complex number type of a program's own, under test.
using Test

struct ComplexNumber{T<:Real} <: Number
    re::T
    im::T
end
ComplexNumber(a::Real, b::Real) = ComplexNumber(promote(a, b)...)
ComplexNumber{T}(x::Real) where {T} = ComplexNumber{T}(x, 0)
ComplexNumber{T}(z::ComplexNumber) where {T} = ComplexNumber{T}(z.re, z.im)
const jm = ComplexNumber(false, true)

Base.promote_rule(::Type{ComplexNumber{T}}, ::Type{S}) where {T,S<:Real} = ComplexNumber{promote_type(T, S)}
Base.promote_rule(::Type{ComplexNumber{T}}, ::Type{ComplexNumber{S}}) where {T,S} = ComplexNumber{promote_type(T, S)}
Base.real(z::ComplexNumber) = z.re
Base.imag(z::ComplexNumber) = z.im
Base.conj(z::ComplexNumber) = ComplexNumber(z.re, -z.im)
Base.abs(z::ComplexNumber) = hypot(reim(z)...)
Base.:(==)(a::ComplexNumber, b::ComplexNumber) = reim(a) == reim(b)
Base.:+(a::ComplexNumber, b::ComplexNumber) = ComplexNumber((reim(a) .+ reim(b))...)
Base.:-(a::ComplexNumber, b::ComplexNumber) = ComplexNumber(a.re - b.re, a.im - b.im)
Base.:*(a::ComplexNumber, b::ComplexNumber) = ComplexNumber(a.re * b.re - a.im * b.im, a.im * b.re + a.re * b.im)
Base.:/(a::ComplexNumber, b::ComplexNumber) = (p = a * b'; ComplexNumber(p.re / abs2(b), p.im / abs2(b)))
Base.exp(z::ComplexNumber) = exp(z.re) * ComplexNumber(reverse(sincos(z.im))...)

@testset "complex" showtiming=false begin
    @test ComplexNumber(0, 1)^2 == ComplexNumber(-1, 0)
    @test jm^2 == -1
    @test 1 + 2jm == ComplexNumber(1, 2)
    @test ComplexNumber(1, 2) / ComplexNumber(3, 4) ≈ ComplexNumber(0.44, 0.08)
    @test ComplexNumber(1, 2) / 2 ≈ 0.5 + 1jm
    @test exp(ComplexNumber(0, π)) ≈ ComplexNumber(-1, 0) atol = 1e-15
    @test exp(ComplexNumber(log(2), π)) ≈ -2
    @test ℯ^(π * jm) ≈ -1
    @test abs(3 - 4jm) == 5
    @test abs2(3 + 4jm) == 25
    @test inv(2jm) == -0.5jm
    @test iszero(0jm) && isone(1 + 0jm) && isfinite(jm)
    @test ComplexNumber(1, 1) ≉ ComplexNumber(1, 2)
    @test sign(3 + 4jm) ≈ 0.6 + 0.8jm
    @test isequal(1 + jm, 1.0 + jm)
end
println(1.5 - jm)
