struct E end
mutable struct ME end
struct Wrap; s::String; v; end
println(E() === E(), ME() === ME(), Wrap("a", 1) === Wrap("a", 1), Wrap("a", 1) == Wrap("a", 1.0), 0.0 === -0.0, NaN === NaN, Base.issingletontype(E), E.instance)
