struct I; v::Vector{Int}; end
mutable struct Mu; x; end
a = Mu(nothing); a.x = a
b = deepcopy(a)
println(I([1]) == I([1]), b.x === b, b !== a, hash(1 => 2) == hash(1 => 2), objectid(a) == objectid(a), isequal(Mu(1), Mu(1)))
println(setfield!(a, 1, 2), isdefined(a, 1), fieldcount(Mu))
