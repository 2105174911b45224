# What the compiler would have to trust can't be written by a script, and each refusal names its cause.
halve(x) = x / 2

function attempt(edit)
    ir = code_lowered(halve, (Int,))[1]
    try
        edit(ir, first(keys(ir)))
        println(evalir(ir, halve, 4))
    catch err
        println(nameof(typeof(err)), hasproperty(err, :msg) ? ": " * err.msg : "")
    end
end

attempt((ir, v) -> ir[v] = Expr(:invoke, halve, 1))
attempt((ir, v) -> ir[v] = Expr(:narrow, Float64, 1))
attempt((ir, v) -> ir[v] = xcall(halve, Expr(:context)))
attempt((ir, v) -> ir[v] = Expr(:primitive, recurse, 1, 2))
attempt((ir, v) -> ir[v] = Expr(:primitive, Core.array_length, "no array"))
attempt((ir, v) -> ir[v] = Expr(:mark, :note, 10^9))
attempt((ir, v) -> ir[v] = Expr(:load, 7))
attempt((ir, v) -> ir[v] = hookcall(halve))
attempt((ir, v) -> ir[v] = Expr(:otherhook, 1, halve))
attempt((ir, v) -> insert!(ir, v, Expr(:latestworld)))
attempt((ir, v) -> ir[v] = xcall(abs, Variable(99)))
attempt((ir, v) -> ir[arguments(ir)[2]] = 1)
attempt((ir, v) -> delete!(ir, v))
attempt((ir, v) -> branch!(ir, 5))
attempt((ir, v) -> func(code_typed(halve, (Int,); optimize = true)[1]))
attempt((ir, v) -> (loop = xcall(abs, 1); loop.args[2] = loop; ir[v] = loop))
println(isdefined(Core, :Context), " ", isdefined(Core, :Keywords))
