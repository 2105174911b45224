# Points to the values in a method whose types inference could not pin down.

import Overlays: arguments, blocks, code_typed, exprtype, returntype, varname

export code_warntype, @code_warntype

"`code_warntype([io], f, types)` prints the typed IR of each method that fits, and lists the types that are not concrete."
function code_warntype(io::IO, f, types)
    found = code_typed(f, types)
    isempty(found) && println(io, "No method that is written in the language fits.")
    for ir in found
        print(io, "Result: ")
        print_verdict(io, returntype(ir))
        println(io, ir)
        # A variable whose type changes in a loop is an argument of the loop's block.
        variables = [v for b in blocks(ir) for v in [arguments(b); [v for (v, _) in b]]]
        unstable = filter(v -> !is_stable(exprtype(ir, v)), variables)
        isempty(unstable) || println(io, "Not concrete:")
        for v in unstable
            name = varname(ir, v)
            print(io, "  ", v, name === nothing ? "" : " ($name)", " :: ")
            print_verdict(io, exprtype(ir, v))
        end
    end
end

code_warntype(f, types) = code_warntype(stdout, f, types)

"`@code_warntype f(args...)` prints the typed IR of the method that this call would run. See `code_warntype`."
macro code_warntype(call)
    return Overlays.inspection("@code_warntype", code_warntype, (call,))
end

# Each `for` has a union of `Nothing` and a tuple, which costs nothing.
function is_stable(T::Type)
    T isa Union && Nothing <: T && return nonnothingtype(T) <: Tuple && isconcretetype(nonnothingtype(T))
    return T === Union{} || isconcretetype(T) || T <: Type
end

# Without colour, capitals mark the type, as in Julia.
function print_verdict(io::IO, T::Type)
    text = is_stable(T) || get(io, :color, false) ? string(T) : uppercase(string(T))
    printstyled(io, text; color = is_stable(T) ? :cyan : :light_red, bold = !is_stable(T))
    println(io)
end

# The overlays define these, and Julia has them here.
const var"@code_lowered" = Overlays.var"@code_lowered"
const var"@code_typed" = Overlays.var"@code_typed"
const var"@code_native" = Overlays.var"@code_native"
