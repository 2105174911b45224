abstract type Op end
struct Inc <: Op end
(op::Op)(x) = (op, x)
(::Inc)(x::String; k = 1) = x^k
println(Inc()(1), Inc()("a"; k = 2))
