# Loops that are not written as `for i in a:b` run on threads and lanes too, and give what they give without.
# tiers: auto jit manual
const N = 5000
floats() = [i / 7 for i in 1:N]
integers() = [i * i % 1009 - 500 for i in 1:N]

function over_items(xs)
    total = 0
    for x in xs
        total += x
    end
    return total
end

function numbered!(xs)
    for (i, x) in enumerate(xs)
        xs[i] = 2x
    end
    return xs
end

function zipped(xs, ys)
    total = 0
    for (x, y) in zip(xs, ys)
        total += x * y
    end
    return total
end

function counting!(xs)
    i = 1
    while i <= length(xs)
        xs[i] += 1
        i += 1
    end
    return xs
end

function extremes(xs)
    low, high = 0, 0
    for x in xs
        low = min(low, x)
        x > high && (high = x)
    end
    return low, high
end

function place_of_largest(xs)
    high, place = 0, 0
    for (i, x) in enumerate(xs)
        x > high && ((high, place) = (x, i))
    end
    return place
end

function show_remarks(name, work)
    verdicts = map((ParallelLoop(), Vectorize())) do scope
        expected = work()
        any(r -> r.applied, explain(() -> @assert isequal(@with(scope, work()), expected)))
    end
    println(name, ": ", verdicts)
end

const XS, NS = floats(), integers()
show_remarks("items", () -> over_items(NS))
show_remarks("enumerate", () -> numbered!(copy(XS)))
show_remarks("zip", () -> zipped(NS, NS))
show_remarks("zip with a shorter one", () -> zipped(NS, NS[1:N÷2]))
show_remarks("while", () -> counting!(copy(NS)))
show_remarks("view", () -> counting!(view(copy(NS), 3:N)))
show_remarks("extremes", () -> extremes(NS))
show_remarks("place of the largest", () -> place_of_largest(NS))
show_remarks("map", () -> map(x -> 2x, XS))
show_remarks("map over two", () -> map((x, y) -> x - y * y, XS, XS))
show_remarks("map!", () -> map!(x -> 2x, similar(XS), XS))
show_remarks("comprehension", () -> [i * i for i in 1:N])
show_remarks("broadcast", () -> 2 .* XS .+ XS)
show_remarks("broadcast in place", () -> (ys = copy(XS); ys .= 2 .* XS .+ ys))
show_remarks("broadcast that expands", () -> XS .+ [1.0 2.0 3.0])
show_remarks("count", () -> count(x -> x > 0, NS))
show_remarks("maximum", () -> maximum(NS))

const LOG = Float64[]
logged(x) = (push!(LOG, x); x)
for r in explain(() -> @with ParallelLoop() map(logged, XS))
    println(r.method, ", line ", r.line, ": ", r.text)
end
