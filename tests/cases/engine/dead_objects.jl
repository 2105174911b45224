# What the collector lets go of. A stale word on the stack may keep a few objects, so each test makes many.
mutable struct Box
    value::Int
end
const MANY = 200
is_most(count) = count > MANY - 10

@noinline weakly(make) = [WeakRef(make(k)) for k in 1:MANY]
cleared(references) = (GC.gc(); count(reference -> reference.value === nothing, references))
println("unreachable: ", is_most(cleared(weakly(Box))))

boxes = Box.(1:MANY)
references = weakly(k -> boxes[k])
println("reachable: ", cleared(references))

d = Dict(box => [box.value] for box in boxes)
value_references = weakly(k -> d[boxes[k]])
last_key = Box(0)
d[last_key] = [0]
foreach(box -> delete!(d, box), boxes)
empty!(boxes)
println("deleted keys and values: ", is_most(cleared(references)), " ", is_most(cleared(value_references)), " ", d[last_key])

kept = Box.(1:3)
weak = WeakKeyDict(box => box.value for box in kept)
@noinline add_short_lived!(weak) = foreach(k -> weak[Box(k)] = 0, 1:MANY)
add_short_lived!(weak)
GC.gc()
println("weak keys: ", length(weak) < 13, " ", sum(values(weak)), " ", weak[kept[2]])

const FINALIZED = Int[]
@noinline make_finalizable(f) = foreach(k -> finalizer(f, Box(k)), 1:MANY)
make_finalizable(box -> push!(FINALIZED, box.value))
GC.gc()
println("finalized once: ", is_most(length(FINALIZED)), " ", allunique(FINALIZED))

const CAPTURED = Ref(0)
@noinline make_self_referring() = foreach(k -> (box = Box(k); finalizer(_ -> CAPTURED[] += box.value > 0, box)), 1:MANY)
make_self_referring()
GC.gc()
println("captured by their finalizers: ", is_most(CAPTURED[]))

const REVIVED = Box[]
make_finalizable(box -> push!(REVIVED, box))
GC.gc()
GC.gc()
foreach(string, 1:2000)
println("revived: ", is_most(length(REVIVED)), " ", allunique(box.value for box in REVIVED))

const LATE = Ref(0)
GC.enable_finalizers(false)
make_finalizable(_ -> LATE[] += GC.in_finalizer())
GC.gc()
println("held back: ", LATE[])
GC.enable_finalizers(true)
println("let through: ", is_most(LATE[]))

GC.enable(false)
references = weakly(Box)
println("collector off: ", cleared(references))
GC.enable(true)

function preserved()
    box = finalizer(box -> box.value = 0, Box(1))
    reference = WeakRef(box)
    return GC.@preserve box (GC.gc(); reference.value.value)
end
println("preserved: ", preserved())

survivor = finalizer(_ -> println("at exit"), Box(0));
