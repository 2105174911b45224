if true
    using Printf
end
try
    import Random
    using Statistics: mean
catch
end
let
    using LinearAlgebra: dot
    println(dot([1, 2], [3, 4]))
end
@printf("%d %s %s\n", 1, mean([1, 2]), Random isa Module)
@eval using Test
@test true
