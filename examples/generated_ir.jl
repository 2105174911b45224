# A generated function runs a changed copy of another function's IR: here, one that prints each named value.

@generated function verbose(f, args...)
    ir = code_lowered(f.instance, args)[1]
    for (v, _) in ir
        name = varname(ir, v)
        name === nothing || insertafter!(ir, v, xcall(println, name, " = ", v))
    end
    return ir
end

function mortgage(debt, rate)
    interest = debt * rate
    total = debt + interest
    return total / 12
end

println(verbose(mortgage, 1200, 0.25))

#= prints
interest = 300.0
total = 1500.0
125.0
=#
