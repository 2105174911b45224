println(Core.Int, Core.isa(1, Int), Core.Typeof(Int), Core.tuple(1), Core.nfields((1, 2)), Base.Core === Core, Core.Compiler.return_type(+, Tuple{Int,Int}), Core.apply_type(Val, 1))
