# A symbol lies inline, yet reading one that was never assigned throws, as for any other reference.
mutable struct Late
    count::Int
    name::Symbol
    entry::Pair{Symbol,Int}
    both::Tuple{Symbol,Symbol}
    Late() = new(0)
end
attempt(f, args...) = try f(args...) catch problem typeof(problem) end
name(late) = late.name
entry(late) = late.entry
both(late) = late.both
at(items, i) = items[i]

full = Late()
full.name, full.entry, full.both = :a, :b => 1, (:c, :d)
for read in (name, entry, both)
    println(unique(attempt(read, i % 1000 == 0 ? Late() : full) for i in 1:5000))
end
println(isdefined(Late(), :name), " ", isdefined(Late(), :entry), " ", Late())

for item in (:a, :b => 1, (Int32(1), :c), Symbol("#undef"), Symbol(""), TypeVar(:T), Core)
    items = Vector{typeof(item)}(undef, 2)
    items[1] = item
    println(unique(attempt(at, items, 1 + (i % 1000 == 0)) for i in 1:3000), " ", isassigned(items, 1), " ", isassigned(items, 2))
end
names = [:a, :b]
pop!(names)
println(resize!(names, 2), " ", copy(names), " ", attempt(at, names, 2))
