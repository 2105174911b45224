# Overlays that turn silent faults of arithmetic into exceptions.

export CheckedArithmetic, TrapNaN

"`CheckedArithmetic()` is an overlay under which integer `+`, `-`, `*` and `^` throw `OverflowError` and never wrap."
struct CheckedArithmetic <: Overlay end

const MachineInteger = Union{BitInteger,Bool}

overdub(::CheckedArithmetic, ::typeof(+), x::MachineInteger, y::MachineInteger) = checked_add(operands(x, y)...)
overdub(::CheckedArithmetic, ::typeof(-), x::MachineInteger, y::MachineInteger) = checked_sub(operands(x, y)...)
overdub(::CheckedArithmetic, ::typeof(*), x::BitInteger, y::BitInteger) = checked_mul(operands(x, y)...)
overdub(::CheckedArithmetic, ::typeof(-), x::BitInteger) = checked_neg(x)

function overdub(::CheckedArithmetic, ::typeof(^), x::BitInteger, n::BitInteger)
    n < 0 && return x^n
    power, square, remaining = one(x), x, n
    while true
        power, wrapped = isodd(remaining) ? mul_with_overflow(power, square) : (power, false)
        remaining >>= 1
        remaining == 0 && !wrapped && return power
        square, square_wrapped = mul_with_overflow(square, square)
        (wrapped || square_wrapped) && throw(overflow(x, "^", n))
    end
end

# Both in the type of their sum. A number that doesn't fit it would have wrapped.
function operands(x::MachineInteger, y::MachineInteger)
    T = typeof(x + y)
    x % T == x && y % T == y || throw(OverflowError("$x and $y do not both fit the type $T"))
    return x % T, y % T
end

"`TrapNaN()` is an overlay under which the first primitive that makes a NaN from other numbers throws `DomainError`."
struct TrapNaN <: Overlay end

function posthook(o::TrapNaN, result::AbstractFloat, f::Function, x::Real, others::Real...)
    if isnan(result) && !isnan(x) && !any(isnan, others) && !canrecurse(o, f, x, others...)
        args = (x, others...)
        throw(DomainError(args, "`$(nameof(f))($(join(args, ", ")))` made a NaN"))
    end
end
