# Sets give back the items that they hold, and replacing widens a dictionary.
s = Set{Any}(Any[0x01, 4.0])
@show in!(1, s) pop!(s, 1) pop!(s, 4) in!(2, s) s
@show allunique(error, [1]) allequal(error, (1,)) allunique([1, 1]) allequal([1, 2])
@show unique(abs, [1, -1, 2, 3]; seen = Set([2])) unique!(iseven, [1, 3, 2]; seen = Set{Bool}())
@show replace([1, 1, 2], 1 => 0; count = 0x01) replace([1, 1], 1 => 0; count = big(2)^70)
@show replace(Dict(1 => 2), (1 => 2) => (1 => nothing))
@show replace(Dict(1 => 2, 3 => 4), (1 => 2) => (3 => 9))
println(try replace([1], 1 => 0; count = -1) catch e typeof(e) end)
d = Base.ImmutableDict(1 => 2, 1 => 3)
@show (1 => 2) in d (1 => 4) in d in(1 => 2.0, d, ===) empty(d)
@show Base.PersistentDict{Int,Int}(Base.PersistentDict(1 => 2), 1 => 3)[1]
@show (:a => :b)[0x02] eachindex((1, 2), (1, 2, 3)) Base.rest([1 2; 3 4])
@show Base.delete((a = 1, b = 2), :a) convert(typeof((a = 0.0,)), (1,)) nextind((a = 1,), 1)
@show collect(Base.Pairs([5, 6, 7], 2:3))
show(IOContext(stdout, :limit => true, :displaysize => (10, 20)), MIME("text/plain"), Set(["漢"^20]))
println()
