# Comparison of dates and times, and arithmetic on them.

==(a::T, b::T) where {T<:TimeType} = value(a) == value(b)
==(a::TimeType, b::TimeType) = ==(promote(a, b)...)
isless(a::T, b::T) where {T<:TimeType} = isless(value(a), value(b))
isless(a::TimeType, b::TimeType) = isless(promote(a, b)...)
hash(t::Union{Date,DateTime,Time}, h::UInt) = hash(value(t), h + 0x74696d65)

-(a::UTInstant{P}, b::UTInstant{P}) where {P} = a.periods - b.periods
-(a::T, b::T) where {T<:TimeType} = a.instant - b.instant
-(a::AbstractDateTime, b::AbstractDateTime) = -(promote(a, b)...)
-(a::T, b::T) where {T<:AbstractDateTime} = a.instant - b.instant

+(date::Date, t::Time) = DateTime(date, t)
+(t::Time, date::Date) = DateTime(date, t)

+(date::Date, period::Union{Week,Day}) = Date(UTD(value(date) + days(period)))
+(t::DateTime, period::FixedPeriod) = DateTime(UTM(value(t) + toms(period)))
+(t::Time, period::TimePeriod) = Time(Nanosecond(value(t) + tons(period)))

# A day that the new month lacks becomes its last day.
function +(date::Date, period::P) where {P<:OtherPeriod}
    y, m, d = yearmonthday(date)
    years, months = fldmod(m - 1 + value(period) * unit_size(P), 12)
    return Date(UTD(totaldays(y + years, months + 1, min(d, daysinmonth(y + years, months + 1)))))
end
+(t::DateTime, period::OtherPeriod) = DateTime(Date(t) + period, Time(t))

function +(t::TimeType, compound::CompoundPeriod)
    for part in compound.periods
        t += part
    end
    return t
end

# The largest unit is added first, in whatever order the periods are written.
+(t::TimeType, a::Period, b::Period) = t + (a + b)
+(t::TimeType, a::Period, b::Period, c::Period) = t + (a + b + c)
+(t::TimeType, a::Period, b::Period, c::Period, d::Period, others::Period...) = t + +(a, b, c, d, others...)

+(period::GeneralPeriod, t::TimeType) = t + period

-(date::Date, period::DatePeriod) = date + -period
-(t::DateTime, period::Period) = t + -period
-(t::Time, period::TimePeriod) = t + -period
-(t::TimeType, compound::CompoundPeriod) = t + -compound

+(a::AbstractArray{<:TimeType}, period::GeneralPeriod) = a .+ period
+(period::GeneralPeriod, a::AbstractArray{<:TimeType}) = a .+ period
+(a::AbstractArray{<:GeneralPeriod}, t::TimeType) = a .+ t
+(t::TimeType, a::AbstractArray{<:GeneralPeriod}) = t .+ a
+(a::AbstractArray{<:GeneralPeriod}) = a
-(a::AbstractArray{<:TimeType}, period::GeneralPeriod) = a .- period
-(t::TimeType, a::AbstractArray{<:GeneralPeriod}) = t .- a
-(a::AbstractArray{T}, t::T) where {T<:TimeType} = a .- t
-(t::T, a::AbstractArray{T}) where {T<:TimeType} = t .- a
