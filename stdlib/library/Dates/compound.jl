# Sums of periods of different units.

export canonicalize

"`CompoundPeriod(periods...)` is a sum of periods. It holds one for each unit that isn't zero, the largest unit first."
struct CompoundPeriod <: AbstractTime
    periods::Vector{Period}
    CompoundPeriod(parts::Vector{<:Period}) = new(merged_by_unit(parts))
end

CompoundPeriod(parts::Period...) = CompoundPeriod(Period[parts...])
CompoundPeriod(t::Time) = canonicalize(t.instant)

const GeneralPeriod = Union{Period,CompoundPeriod}

function merged_by_unit(parts::Vector{<:Period})
    merged = Period[]
    for part in parts
        index = findfirst(other -> typeof(other) === typeof(part), merged)
        if index === nothing
            push!(merged, part)
        else
            merged[index] += part
        end
    end
    return sort!(filter!(!iszero, merged); by = part -> Float64(tons(oneunit(part))), rev = true)
end

"`Dates.periods(compound)` is the vector of its periods."
periods(compound::CompoundPeriod) = compound.periods

parts_of(compound::CompoundPeriod) = compound.periods
parts_of(period::Period) = Period[period]

convert(::Type{CompoundPeriod}, period::Period) = CompoundPeriod(period)

function convert(::Type{P}, compound::CompoundPeriod) where {P<:Period}
    isconcretetype(P) || throw(MethodError(convert, (P, compound)))
    return P(sum(part -> value(convert(P, part)), compound.periods; init = 0))
end

"""
    canonicalize(period)

The same length of time as a `CompoundPeriod` in the largest units that fit. Months carry into years, and the units
below a week into weeks. Within each of these two groups, all parts have the same sign. Quarters stay as they are.
"""
function canonicalize(period::GeneralPeriod)
    parts = Period[]
    months, nanoseconds = Int128(0), Int128(0)
    for part in parts_of(period)
        if part isa Union{Year,Month}
            months += exact_size(part)
        elseif part isa FixedPeriod
            nanoseconds += exact_size(part)
        else
            push!(parts, part)
        end
    end
    push_in_units!(parts, months, (Year, Month))
    push_in_units!(parts, nanoseconds, (Week, Day, Hour, Minute, Second, Millisecond, Microsecond, Nanosecond))
    return CompoundPeriod(parts)
end

function push_in_units!(parts::Vector{Period}, total::Int128, units::Tuple)
    for P in units
        count, total = divrem(total, unit_size(P))
        push!(parts, P(count))
    end
    return parts
end

+(a::GeneralPeriod, b::GeneralPeriod) = CompoundPeriod(append!(copy(parts_of(a)), parts_of(b)))
-(a::GeneralPeriod, b::GeneralPeriod) = a + -b
-(compound::CompoundPeriod) = CompoundPeriod(Period[-part for part in compound.periods])

==(a::CompoundPeriod, b::CompoundPeriod) = canonicalize(a).periods == canonicalize(b).periods
==(a::CompoundPeriod, b::Period) = a == CompoundPeriod(b)
==(a::Period, b::CompoundPeriod) = b == a

isequal(a::CompoundPeriod, b::CompoundPeriod) = a.periods == b.periods
isequal(a::CompoundPeriod, b::Period) = isequal(a, CompoundPeriod(b))
isequal(a::Period, b::CompoundPeriod) = isequal(b, a)

isless(a::CompoundPeriod, b::CompoundPeriod) = tons(a) < tons(b)
isless(a::CompoundPeriod, b::Period) = isless(a, CompoundPeriod(b))
isless(a::Period, b::CompoundPeriod) = isless(CompoundPeriod(a), b)

function hash(compound::CompoundPeriod, h::UInt)
    isempty(compound.periods) && return hash(Day(0), h)
    return foldl((mixed, part) -> hash(part, mixed), compound.periods; init = h)
end

days(compound::CompoundPeriod) = total_by(days, compound)
toms(compound::CompoundPeriod) = total_by(toms, compound)
tons(compound::CompoundPeriod) = total_by(tons, compound)

total_by(measure, compound::CompoundPeriod) = sum(part -> Float64(measure(part)), compound.periods; init = 0.0)
