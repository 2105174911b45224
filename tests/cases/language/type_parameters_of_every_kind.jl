struct V{x} end
println(V{1}, V{:a}, V{'c'}, V{(1, :b)}, V{true}, V{1.5}, V{nothing}, V{sin}, V{0x01}, V{Int}, V{(a = 1,)})
try V{"s"} catch e println(typeof(e)) end
f(::V{x}) where {x} = x
println(f(V{(1, 2)}()), f(V{sin}())(0))
