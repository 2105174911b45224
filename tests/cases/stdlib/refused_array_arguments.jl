# Arrays, tuples and dictionaries refuse the arguments that Julia refuses, with its exceptions.
macro thrown(code)
    return :(println(try $(esc(code)); "no exception" catch problem; nameof(typeof(problem)) end))
end
@thrown convert(Tuple{Int,Int,Vararg{Float64}}, (1.0,))
@thrown mapslices(sum, ones(2, 2); dims = 0)
@thrown mapslices(sum, ones(2, 2); dims = (1, 3))
@thrown copyto!(zeros(Int, 2, 2), 1:2, 1:2, [5 6; 7 8], 2:2, 1:2)
@thrown copyto!(zeros(Int, 2, 2), 2:3, 1:2, [5 6; 7 8], 1:2, 1:2)
@thrown 7[1, 2]
@thrown permute!([7, 8], [2, 1, 1])
@thrown repeat(ones(2, 2); inner = 2)
@thrown repeat([1]; inner = (), outer = ())
@thrown Dict([(1, 2, 3)])
@thrown sort((1, missing))
@thrown Int[1 2; 3 4 5]
@thrown [1 2; 3 4 5]
@thrown ["a" "b"; "c"]
@thrown [1 2.0; 3]
@thrown copy!(ones(2), ones(2, 1))
@thrown convert(Nothing, missing)
@thrown NamedTuple{(:a,),Tuple{Int}}((1, 2))
@thrown NamedTuple{(:a, :b),Tuple{Int,Int}}([1])
@thrown sum([1 2]; dims = 1.0)
@thrown Broadcast.instantiate(Broadcast.broadcasted(+, [1, 2], [1, 2, 3]))
@thrown dropdims(ones(1, 1); dims = (1, 1))
@thrown eachslice(ones(2, 2); dims = (1, 1))
@thrown sort([1 3; 2 0]; dims = 3)
@thrown circshift([1, 2, 3], (1, 1))
@thrown Dict([split("a b c")])
