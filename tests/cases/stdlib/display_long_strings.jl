# With `:limit`, a long string loses its middle, by itself and in an array.
limited(x, columns) = sprint(show, "text/plain", x; context = (:limit => true, :displaysize => (24, columns)))
println(limited(["a"^38, "a"^39, "a"^40, "a"^100, "é"^39, "字"^19, "字"^20], 40))
println(limited("ab"^69, 20))
println(limited("ab"^70, 20))
println(limited(Any[zeros(2, 0), Int[], trues(0), Some(1)], 80))
