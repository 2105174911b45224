macro add(a, b) :($(esc(a)) + $(esc(b))) end
macro loc() :(x = 1) end
println(@macroexpand(@add 1 y), " ", macroexpand(@__MODULE__, :(@add(1, @add(2, 3)))))
println(startswith(string((@macroexpand @loc).args[1]), "#"), @macroexpand1(@add 1 @loc()).head)
macro line() __source__.line end
macro mod() __module__ end
println(@line, " ", @mod() === @__MODULE__, " ", @__LINE__, " ", basename(@__FILE__))
macro kinds(args...) Tuple(typeof.(args)) end
println(@kinds(1, a, "s", a + 1, :q, 1.0, 'c', k = 1, "a$b", true, nothing))
macro m(x::Int) "int" end
macro m(x::Symbol, y = 2) "symbol" end
println(@m(1), @m(a), var"@m" isa Function, length(methods(var"@m")))
