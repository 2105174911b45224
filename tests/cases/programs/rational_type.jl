# A fraction type of a program's own, under test.
using Test

struct RationalNumber{T<:Integer} <: Real
    num::T
    den::T
    function RationalNumber{T}(num::Integer, den::Integer) where T<:Integer
        num == den == zero(T) && throw(ArgumentError("invalid rational: 0//0"))
        n, d = (sign(den) < 0) ? Base.divgcd(-num, -den) : Base.divgcd(num, den)
        new(n, d)
    end
end
RationalNumber(n::T, d::T) where {T<:Integer} = RationalNumber{T}(n, d)
RationalNumber(n::Integer, d::Integer) = RationalNumber(promote(n, d)...)
RationalNumber(n::Integer) = RationalNumber(n, one(n))

import Base: +, -, *, /, ^, ==, <, <=, abs, zero, one, numerator, denominator, show, convert, promote_rule
convert(::Type{RationalNumber{T}}, x::Integer) where {T} = RationalNumber{T}(x, 1)
convert(::Type{T}, x::RationalNumber) where {T<:AbstractFloat} = T(x.num) / T(x.den)
promote_rule(::Type{RationalNumber{T}}, ::Type{S}) where {T<:Integer,S<:Integer} = RationalNumber{promote_type(T, S)}
promote_rule(::Type{RationalNumber{T}}, ::Type{S}) where {T<:Integer,S<:AbstractFloat} = promote_type(T, S)
numerator(x::RationalNumber) = x.num
denominator(x::RationalNumber) = x.den
zero(::Type{RationalNumber{T}}) where {T} = RationalNumber{T}(0, 1)
one(::Type{RationalNumber{T}}) where {T} = RationalNumber{T}(1, 1)
+(x::RationalNumber, y::RationalNumber) = RationalNumber(x.num * y.den + y.num * x.den, x.den * y.den)
-(x::RationalNumber) = RationalNumber(-x.num, x.den)
-(x::RationalNumber, y::RationalNumber) = x + -y
*(x::RationalNumber, y::RationalNumber) = RationalNumber(x.num * y.num, x.den * y.den)
/(x::RationalNumber, y::RationalNumber) = RationalNumber(x.num * y.den, x.den * y.num)
^(x::RationalNumber, n::Integer) = n >= 0 ? RationalNumber(x.num^n, x.den^n) : RationalNumber(x.den^-n, x.num^-n)
^(x::Real, y::RationalNumber) = x^(y.num / y.den)
==(x::RationalNumber, y::RationalNumber) = x.num == y.num && x.den == y.den
<(x::RationalNumber, y::RationalNumber) = x.num * y.den < y.num * x.den
<=(x::RationalNumber, y::RationalNumber) = !(y < x)
show(io::IO, x::RationalNumber) = print(io, x.num, "//", x.den)

@test RationalNumber <: Real
@test_throws ArgumentError RationalNumber(0, 0)
@testset "fractions" showtiming=false begin
    @test zero(RationalNumber{Int}) == RationalNumber(0, 1)
    @test one(RationalNumber(3, 4)) == 1
    @test RationalNumber(1, 2) + RationalNumber(-2, 3) == RationalNumber(-1, 6)
    @test 2 * RationalNumber(1, 2) == RationalNumber(1)
    @test abs(RationalNumber(-1, 2)) == RationalNumber(1, 2)
    @test RationalNumber(3, 5)^-2 == RationalNumber(25, 9)
    @test RationalNumber(1, 2)^0 == 1
    @test 8^RationalNumber(4, 3) ≈ 15.999999999999998
    @test 9.0^RationalNumber(-1, 2) ≈ 1 / 3
    @test RationalNumber(1, 2) < 1 && RationalNumber(1, 2) ≥ 0.5
    @test RationalNumber(1, 2) == 0.5
    @test RationalNumber(1, 2) + 0.25 === 0.75
    @test !(RationalNumber(1, 2) > RationalNumber(2, 3))
    @test sort([RationalNumber(2, 3), RationalNumber(1, 2)]) == [RationalNumber(1, 2), RationalNumber(2, 3)]
    @test inv(RationalNumber(2, 3)) == RationalNumber(3, 2)
    @test sprint(show, RationalNumber(23, 42)) == "23//42"
    @test sum(RationalNumber.(1, 1:3)) == RationalNumber(11, 6)
    @test max(RationalNumber(1, 3), RationalNumber(1, 4)) == RationalNumber(1, 3)
    @test sign(RationalNumber(-1, 3)) == -1
    for a in -2:2, b in 1:2
        @test (RationalNumber(a, b) <= RationalNumber(1, 2)) == (a / b <= 0.5)
    end
end
println([RationalNumber(1, 2), 3])
