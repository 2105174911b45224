e = Expr(:call, :+, 1, 2)
push!(e.args, 3); e.args[1] = :*
println(eval(e), e == :(1 * 2 * 3), copy(e) !== e, hash(e) == hash(copy(e)), deepcopy(e))
fdef = Expr(:function, Expr(:call, :built, Expr(:parameters, Expr(:kw, :k, 2)), Expr(:(::), :x, Int)), Expr(:block, Expr(:return, :(x * k))))
eval(fdef)
println(built(4), eval(Expr(:if, false, 1)), eval(Expr(:let, Expr(:(=), :a, 1), :a)), eval(Expr(:comparison, 1, :<, 2, :<, 3)))
println(eval(Expr(:call, +, 1, 2)), eval(Expr(:tuple, [1], QuoteNode(:a))), eval(Expr(:string, "a", 1)), eval(Expr(:., :Base, QuoteNode(:pi))))
struct S; a::Int; end
println(eval(Expr(:new, S, 1)), eval(Expr(:splatnew, S, (2,))), eval(Expr(:&&, true, true, 3)), eval(Expr(:toplevel, :(t = 1), :(t + 1))), eval(GlobalRef(Base, :abs))(-1))
println(invokelatest(eval(Expr(:->, :x, :(x + 1))), 1), eval(Expr(:block)), eval(Expr(:call, :(=>), 1, 2)), eval(Expr(:macrocall, Symbol("@isdefined"), nothing, :t)))
println(Symbol("a", 1, :b), Base.isidentifier("a1"), Base.isoperator(:+), Base.isbinaryoperator(:+), Base.isunaryoperator(:!), Base.operator_precedence(:*), Base.operator_associativity(:^))
