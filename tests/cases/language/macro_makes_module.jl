# The body of a module that a macro makes is hygienic, so it sees the macro's own globals.
module Maker
helper() = 5
macro constants(name, member)
    return Expr(:toplevel, :(baremodule $(esc(name))
        const $(esc(member)) = helper() + 1
    end))
end
end
Maker.@constants Sizes six
println(Sizes.six, " ", isdefined(Sizes, :helper))
