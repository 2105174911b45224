x = 1
e = :(f($x, $(:y), $((1, 2)...); k = $x))
println(e, " ", :(:($$x)), " ", :($(QuoteNode(:a))), " ", :(a.$(:b)), " ", Meta.quot(:a))
println(eval(:(let y = 2; :($y + $$x) end)))
dump(:(1 + x))
