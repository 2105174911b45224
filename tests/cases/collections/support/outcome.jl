"Prints the line of the code, and then its value with its type, or the type of the exception that it throws."
macro outcome(code)
    return :(print_outcome($(__source__.line), () -> $(esc(code))))
end

function print_outcome(line::Int, compute)
    value = try
        compute()
    catch e
        return println(line, ": throws ", nameof(typeof(e)))
    end
    println(line, ": ", repr(value), " :: ", typeof(value))
end
