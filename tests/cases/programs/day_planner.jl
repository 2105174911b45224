# Intervals of time as plain numbers, with parsing and sorting of records.
struct Time
    minutes::Int
end
function Base.parse(::Type{Time}, s::AbstractString)
    h, m, suffix = match(r"(\d{1,2})(?::(\d\d))?\s*([ap]m)?"i, s)
    hours = parse(Int, h)
    isnothing(suffix) || (hours = hours % 12 + 12 * (lowercase(suffix) == "pm"))
    Time(60hours + parse(Int, something(m, "0")))
end
Base.print(io::IO, t::Time) = join(io, string.(fldmod(t.minutes, 60), pad=2), ':')
Base.isless(a::Time, b::Time) = a.minutes < b.minutes
Base.:-(a::Time, b::Time) = a.minutes - b.minutes
Base.broadcastable(t::Time) = Ref(t)

events = ["lunch" => "12pm-1 PM", "stand-up" => "9:05-9:20", "review" => "12:30-14:00", "backup" => "12am-1:15am"]
plan = sort([(; name, span=Tuple(parse.(Time, split(s, '-')))) for (name, s) in events], by=e -> e.span)
for (; name, span) in plan
    println("$(span[1])–$(span[2])  ", rpad(name, 10, '·'), lpad(-(reverse(span)...), 4), " min")
end
println([(a.name, b.name) for (a, b) in zip(plan, plan[2:end]) if b.span[1] < a.span[2]])
println(plan[1], " ", maximum(e -> e.span[2], plan), " ", repr(Time(5)), " ", string(Time(5)), " ", first.(getfield.(plan, :span)) .- Time(0))

records = split("[1518-11-01 00:25] wakes up\n[1518-11-01 00:00] Guard #10 begins shift\n[1518-11-01 00:05] falls asleep", '\n') |> sort
asleep = falses(60)
for (a, b) in Iterators.partition(filter(!contains('#'), records), 2)
    asleep[range((parse(Int, r[16:17]) for r in (a, b))...)[1:end-1].+1] .= true
end
println(join(ifelse.(asleep[1:30], '#', '.')), " ", filter(isdigit, records[1][findfirst('#', records[1]):end]))
