# A small program to try the debugger on: `fourtrack --debug examples/collatz.jl`.

function steps(n)
    n > 0 || throw(DomainError(n))
    k = 0
    while n != 1
        # Halve it if it is even.
        n = iseven(n) ? n ÷ 2 : 3n + 1
        k += 1
    end
    return k
end

println(steps(27))

#= prints
111
=#
