# Division by a number that many divisions share, done by a multiplication. The method is Granlund and Montgomery's.

import Base: div, rem, divrem

"`SignedMultiplicativeInverse(d)` stands for the `Int` divisor `d` in `div`, `rem` and `divrem`, which are then quicker."
struct SignedMultiplicativeInverse{T<:Int}
    divisor::T
    multiplier::UInt64
    shift::Int
end

function SignedMultiplicativeInverse(divisor::Int)
    divisor == 0 && throw(ArgumentError("cannot compute magic for d == 0"))
    size = abs(divisor) % UInt64
    bits = max(64 - leading_zeros(size - 1), 1)
    return SignedMultiplicativeInverse{Int}(divisor, cld(UInt128(1) << (63 + bits), size) % UInt64, bits - 1)
end

@inline function div(n::Int, inverse::SignedMultiplicativeInverse)
    size = abs(n) % UInt64
    quotient = ifelse(inverse.multiplier == 0, size, lshr_int(mulhi_int(size, inverse.multiplier), inverse.shift))
    return flipsign(quotient % Int, n ⊻ inverse.divisor)
end

rem(n::Int, inverse::SignedMultiplicativeInverse) = n - div(n, inverse) * inverse.divisor

@inline function divrem(n::Int, inverse::SignedMultiplicativeInverse)
    quotient = div(n, inverse)
    return quotient, n - quotient * inverse.divisor
end
