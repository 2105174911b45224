# How periods, dates and times are printed, and how they are shown as code.

function print(io::IO, period::Period)
    plural = abs(value(period)) == 1 ? "" : "s"
    print(io, value(period), ' ', lowercase(String(nameof(typeof(period)))), plural)
end

print(io::IO, compound::CompoundPeriod) =
    isempty(compound.periods) ? print(io, "empty period") : (join(io, compound.periods, ", "); nothing)

function print(io::IO, date::Date)
    y, m, d = yearmonthday(date)
    print(io, string(y; pad = 4), '-', string(m; pad = 2), '-', string(d; pad = 2))
end

function print(io::IO, t::DateTime)
    print(io, Date(t), 'T')
    print_clock(io, t)
    iszero(millisecond(t)) || print(io, '.', string(millisecond(t); pad = 3))
    return nothing
end

function print(io::IO, t::Time)
    print_clock(io, t)
    fraction = rem(value(t), unit_size(Second))
    iszero(fraction) || print(io, '.', rstrip(string(fraction; pad = 9), '0'))
    return nothing
end

print_clock(io::IO, t::Clocked) =
    print(io, string(hour(t); pad = 2), ':', string(minute(t); pad = 2), ':', string(second(t); pad = 2))

show(io::IO, period::Period) = print(io, typeof(period), '(', value(period), ')')
show(io::IO, compound::CompoundPeriod) = print(io, compound)
show(io::IO, t::Union{Date,DateTime}) = print(io, typeof(t), "(\"", t, "\")")

function show(io::IO, t::Time)
    is_compact(io) && return print(io, t)
    parts = [hour(t), minute(t), second(t), millisecond(t), microsecond(t), nanosecond(t)]
    print(io, Time, '(', join(parts[1:something(findlast(!iszero, parts), 1)], ", "), ')')
end

show(io::IO, ::PlainText, x::Union{Period,Date,DateTime,Time}) = print(io, x)

Base.typeinfo_implicit(::Type{<:Union{Period,Date,DateTime}}) = true

# The host's serde types read a date or a time as ISO 8601 text.
Base.plain_data(x::TimeType) = string(x)
