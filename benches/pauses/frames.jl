# A game's frames over a large live heap. Prints the median and the worst frame, in milliseconds.
# Each frame makes garbage, and replaces a few old objects. The first frames count too, so compilation does.
#
#     fourtrack frames.jl [plain | large | shuffled | dict | tasks]

using Random

mutable struct Item
    name::String
    weight::Float64
    owner::Any
end

make_item(k::Int) = Item("item $k", k / 7, nothing)

function frame!(items, number::Int)
    total = 0.0
    for k in 1:2000
        at = (number * 7919 + k * 104729) % length(items) + 1
        path = [items[at].weight, k, number]
        total += length("step $k") + sum(path)
        k % 10 == 0 && (items[at] = make_item(at); items[at].owner = path)
    end
    return total
end

const COUNT = 2_000_000
const NEVER = Condition()

function make_items(heap::String)
    heap == "large" && return [make_item(k) for k in 1:10COUNT]
    heap == "dict" && return Dict(k => make_item(k) for k in 1:COUNT)
    items = [make_item(k) for k in 1:COUNT]
    heap == "shuffled" && shuffle!(Xoshiro(1), items)
    if heap == "tasks"
        foreach(item -> @async((wait(NEVER); item.name)), items[1:10_000])
        yield()
    end
    return items
end

function report(items)
    times = [@elapsed(frame!(items, number)) for number in 1:3000]
    milliseconds(seconds) = round(1e3seconds; digits = 3)
    println("median_frame_ms ", milliseconds(sort(times)[end÷2]))
    println("worst_frame_ms ", milliseconds(maximum(times)))
    # By then all is compiled, so this is the collector's part.
    println("worst_after_200_frames_ms ", milliseconds(maximum(times[201:end])))
end

report(make_items(get(ARGS, 1, "plain")))
