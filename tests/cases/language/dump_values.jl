struct P; a::Int; b; end
dump(:(f(x, 1) + "s"))
dump(P(1, [1, 2]))
dump(:a); dump(1.5); dump("s"); dump((1, :b)); dump(nothing); dump(P); dump(Any[1, 'c']); dump(:(:a)); dump((x = 1,))
dump(:(a + (b * c)); maxdepth = 2)
dump(Int); dump(Union{Int,String}); dump(sin); dump(1:3); dump(1 => 2)
Meta.show_sexpr(:(f(x, g(1)) + [2])); println()
