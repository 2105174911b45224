# Moving a date to the edge of its week, month, quarter or year, or to the next one that meets a condition.

export firstdayofweek, lastdayofweek, firstdayofmonth, lastdayofmonth, firstdayofquarter, lastdayofquarter
export firstdayofyear, lastdayofyear, tonext, toprev, tofirst, tolast

"`firstdayofweek(date)` is the Monday of its week."
firstdayofweek(t::T) where {T<:Union{Date,DateTime}} = T(Date(t) - Day(dayofweek(t) - Monday))

"`lastdayofweek(date)` is the Sunday of its week."
lastdayofweek(t::Union{Date,DateTime}) = firstdayofweek(t) + Day(6)

"`firstdayofmonth(date)` is the first day of its month."
firstdayofmonth(t::T) where {T<:Union{Date,DateTime}} = T(year(t), month(t))

"`lastdayofmonth(date)` is the last day of its month."
lastdayofmonth(t::T) where {T<:Union{Date,DateTime}} = T(year(t), month(t), daysinmonth(t))

"`firstdayofquarter(date)` is the first day of its quarter."
firstdayofquarter(t::T) where {T<:Union{Date,DateTime}} = T(year(t), 3 * quarterofyear(t) - 2)

"`lastdayofquarter(date)` is the last day of its quarter."
lastdayofquarter(t::T) where {T<:Union{Date,DateTime}} = lastdayofmonth(T(year(t), 3 * quarterofyear(t)))

"`firstdayofyear(date)` is the first of January of its year."
firstdayofyear(t::T) where {T<:Union{Date,DateTime}} = T(year(t))

"`lastdayofyear(date)` is the last of December of its year."
lastdayofyear(t::T) where {T<:Union{Date,DateTime}} = T(year(t), 12, 31)

const ADJUSTMENT_LIMIT = 10_000

# The first of `start`, `start + step`, and so on that meets the condition.
function adjust(condition::Function, start::TimeType, step::Period, limit::Integer)
    t = start
    for _ in 1:limit
        is_met = condition(t)
        is_met isa Bool ||
            throw(ArgumentError("Provided function must take a single TimeType argument and return true or false"))
        is_met && return t
        t += step
    end
    throw(ArgumentError("Adjustment limit reached: $limit iterations"))
end
adjust(condition::Function, start::TimeType; step::Period = Day(1), limit::Integer = ADJUSTMENT_LIMIT) =
    adjust(condition, start, step, limit)

function is_on(weekday::Integer)
    Monday <= weekday <= Sunday || throw(KeyError(weekday))
    return t -> dayofweek(t) == weekday
end

"""
    tonext(date, weekday; same = false)
    tonext(condition, t; step = Day(1), limit = 10000, same = false)

The next date that is on the weekday, or that meets the condition. With `same`, the given one counts too.
"""
function tonext(condition::Function, t::TimeType; step::Period = Day(1), limit::Integer = ADJUSTMENT_LIMIT,
        same::Bool = false)
    return adjust(condition, same ? t : t + step, step, limit)
end
tonext(t::TimeType, weekday::Integer; same::Bool = false) = tonext(is_on(weekday), t; same)

"`toprev(date, weekday; same)` and `toprev(condition, t; step = Day(-1), limit, same)` are `tonext` going backward."
function toprev(condition::Function, t::TimeType; step::Period = Day(-1), limit::Integer = ADJUSTMENT_LIMIT,
        same::Bool = false)
    return tonext(condition, t; step, limit, same)
end
toprev(t::TimeType, weekday::Integer; same::Bool = false) = toprev(is_on(weekday), t; same)

"`tofirst(date, weekday; of = Month)` is the first such weekday of its `Month` or `Year`."
tofirst(t::TimeType, weekday::Integer; of::Union{Type{Year},Type{Month}} = Month) =
    tonext(of === Month ? firstdayofmonth(t) : firstdayofyear(t), weekday; same = true)

"`tolast(date, weekday; of = Month)` is the last such weekday of its `Month` or `Year`."
tolast(t::TimeType, weekday::Integer; of::Union{Type{Year},Type{Month}} = Month) =
    toprev(of === Month ? lastdayofmonth(t) : lastdayofyear(t), weekday; same = true)

Date(condition::Function, y, m = 1, d = 1; step::Period = Day(1), limit::Integer = ADJUSTMENT_LIMIT) =
    adjust(condition, Date(y, m, d), step, limit)

# Unless a step is given, these search in a unit finer than the last part.
function DateTime(condition::Function, y, parts...; step::Union{Period,Nothing} = nothing,
        limit::Integer = ADJUSTMENT_LIMIT)
    steps = (Day(1), Day(1), Hour(1), Minute(1), Second(1), Millisecond(1))
    return adjust(condition, DateTime(y, parts...), something(step, steps[min(length(parts) + 1, end)]), limit)
end

function Time(condition::Function, h, parts...; step::Union{Period,Nothing} = nothing,
        limit::Integer = ADJUSTMENT_LIMIT)
    steps = (Second(1), Second(1), Millisecond(1), Microsecond(1), Nanosecond(1))
    return adjust(condition, Time(h, parts...), something(step, steps[min(length(parts) + 1, end)]), limit)
end
