# A `PersistentDict` is unchanged by the dictionaries that are made from it.
squares = foldl((d, k) -> Base.PersistentDict(d, k => k^2), 1:100; init = Base.PersistentDict{Int,Int}())
evens = foldl(Base.delete, 1:2:100; init = squares)
println((length(squares), length(evens), sum(values(squares)), sum(keys(evens)), squares[77], get(evens, 77, 0)))
one_entry = Base.PersistentDict(:a => 1)
println(Base.PersistentDict(one_entry, :a, 3), " ", one_entry, " ", empty(one_entry))
println(haskey(Base.PersistentDict([1] => 1), [1]))
