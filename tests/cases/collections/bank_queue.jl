# A queue simulation with events kept in order.
events = [(time=t, kind=:arrive, id=i) for (i, t) in enumerate(cumsum([0.0, 1, 0.5, 3, 0.25]))]
waiting, waits, busy = eltype(events)[], Dict{Int,Float64}(), false
while !isempty(events)
    e = popfirst!(events)
    e.kind == :arrive ? push!(waiting, e) : (global busy = false)
    if !busy && !isempty(waiting)
        next = popfirst!(waiting)
        waits[next.id] = e.time - next.time
        done = merge(next, (time=e.time + 2, kind=:leave))
        insert!(events, searchsortedlast(events, done; by=x -> x.time) + 1, done)
        global busy = true
    end
end
println(map(i -> waits[i], 1:5), " ", sum(values(waits)) / length(waits), " ", findmax(waits))
tellers = zeros(Int, 3)
foreach(t -> tellers[argmin(tellers)] += t, sort([5, 3, 8, 2, 7], rev=true))
println(tellers, " ", issorted(tellers; rev=true))
