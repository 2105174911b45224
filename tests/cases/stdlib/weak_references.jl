# A weak reference stands for its target, and a `WeakKeyDict` is a dictionary, for as long as the keys live.
mutable struct Box
    value::Int
end

box = Box(1)
reference = WeakRef(box)
println(reference, " ", WeakRef(), " ", reference.value === box)
println((reference == box, box == reference, reference == WeakRef(box), reference == WeakRef(Box(1))))
println((hash(reference) == hash(box), isequal(reference, WeakRef(box)), ismutable(reference)))
reference.value = 5
GC.gc()
println(reference.value)
pair = deepcopy((box, WeakRef(box)))
println((pair[2].value === pair[1], pair[1] === box))

first_key, second_key = [1], [2]
d = WeakKeyDict(first_key => "one")
println(typeof(d), " ", typeof(WeakKeyDict()), " ", typeof(empty(d)))
d[second_key] = "two"
println((length(d), d[[1]], haskey(d, [2]), haskey(d, [3]), get(d, [3], "none"), getkey(d, [1], 0) === first_key))
println(sort(collect(values(d))), " ", sort(collect(keys(d))), " ", sort(collect(d)))
println((get!(d, first_key, "other"), pop!(d, second_key), pop!(d, second_key, "gone"), length(copy(d))))
println(d, " ", isempty(empty!(d)))

for attempt in (() -> d[[1.0]] = "x", () -> WeakKeyDict()[nothing] = 1, () -> WeakKeyDict()[1] = 1, () -> d[[7]],
                () -> finalizer(identity, (1, 2)))
    try
        attempt()
    catch exception
        println(sprint(showerror, exception))
    end
end

resource = Box(2)
finalizer(x -> println("first ", x.value), resource)
println(finalizer(x -> println("second ", x.value), resource) === resource)
println(finalize(resource))
finalize(resource)
println((GC.enable(false), GC.enable(true), GC.enable(true), GC.in_finalizer()))
println(GC.@preserve box resource box.value + resource.value)
println((precompile(abs, (Int,)), precompile(abs, (String,)), precompile(Tuple{typeof(abs),Float64})))
