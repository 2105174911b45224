# Reading and writing `BigFloat`s in decimal.

# `n * 2^scale * 10^power`, rounded to `bits` bits. A power too large to write out is itself rounded, far below them.
function times_power_of_ten(n::BigInt, scale::Int, power::Int, bits::Int, mode::RoundingMode = RoundNearest)
    fives = if abs(power) <= 100_000
        exact_big_float(BigInt(5)^abs(power))
    else
        setprecision(() -> BigFloat(5)^abs(power), bits + 2GUARD_BITS)
    end
    power < 0 && return big_ratio(n, fives.mantissa, Int128(scale) + power - fives.scale, bits, mode)
    return big_float(n * fives.mantissa, Int128(scale) + power + fives.scale, bits, mode)
end

function tryparse(::Type{BigFloat}, text::AbstractString; precision::Integer = working_bits(),
                  rounding::RoundingMode = Base.rounding(BigFloat))
    bits, word = checked_precision(precision), lowercase(strip(text))
    negative = startswith(word, '-')
    body = negative || startswith(word, '+') ? word[2:end] : word
    body == "nan" && return special_float(:nan, false, bits)
    body in ("inf", "infinity") && return special_float(:infinite, negative, bits)
    is_hex = startswith(body, "0x")
    number, powers... = split(is_hex ? body[3:end] : body, is_hex ? 'p' : 'e'; limit = 2)
    whole, fractions... = split(number, '.'; limit = 2)
    fraction, power_text = get(fractions, 1, ""), get(powers, 1, "0")
    digits = whole * fraction
    (!isempty(digits) && all(is_hex ? isxdigit : isdigit, digits) && !any(isspace, power_text)) || return nothing
    written_power = tryparse(BigInt, power_text; base = 10)
    written_power === nothing && return nothing
    n = parse(BigInt, digits; base = is_hex ? 16 : 10)
    iszero(n) && return special_float(:finite, negative, bits)
    power = Int(clamp(written_power, -(3 << 59), 3 << 59))
    is_hex && return big_float(negative ? -n : n, power - 4length(fraction), bits, rounding)
    return times_power_of_ten(negative ? -n : n, 0, power - length(fraction), bits, rounding)
end

function BigFloat(text::AbstractString, mode::RoundingMode = rounding(BigFloat); precision::Integer = working_bits())
    x = tryparse(BigFloat, text; precision, rounding = mode)
    return x === nothing ? throw(ArgumentError("cannot parse $(repr(text)) as BigFloat")) : x
end
BigFloat(text::AbstractString, bits::Integer) = BigFloat(text; precision = bits)

# The digits of the whole number that is nearest to `abs(x) * 10^places`.
function scaled_digits(x::BigFloat, places::Int)
    iszero(x) && return "0"
    whole_bits = max(ceil(Int, exponent(x) + places * log2(10)), 0)
    # The extra bits keep a near tie from becoming one, and cover the error of that estimate.
    bits = whole_bits + x.precision + min(3abs(places), 300_000) + 4096
    return string(round(BigInt, times_power_of_ten(x.mantissa, x.scale, places, bits)))
end

# The first `count` digits of a finite `x`, and the power of ten of the first.
function leading_digits(x::BigFloat, count::Int)
    iszero(x) && return "0"^count, 0
    # The factor is `log10(2) * 2^64`. The estimate starts too low.
    power = Int((Int128(exponent(x)) * 5553023288523357132) >> 64) - 1
    while true
        digits = scaled_digits(x, count - 1 - power)
        ncodeunits(digits) <= count && return digits, power
        power += 1
    end
end

exponent_suffix(power::Int) = string(power < 0 ? "e-" : "e+", string(abs(power); pad = 2))

function show(io::IO, x::BigFloat)
    is_regular(x) || return show(io, Float64(x))
    digits, power = leading_digits(x, is_compact(io) ? 6 : 1 + ceil(Int, x.precision * log10(2)))
    x.negative && print(io, '-')
    -4 <= power <= 5 || return print(io, with_point(digits, 1), exponent_suffix(power))
    return print(io, with_point("0"^max(-power, 0) * digits, max(power, 0) + 1))
end
