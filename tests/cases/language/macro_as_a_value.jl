# The name in a macro call may be the macro itself.
module Shouting
macro loud(text)
    return :(uppercase($text))
end
end

macro relayed(text)
    return Expr(:macrocall, Shouting.var"@loud", __source__, text)
end
println(@relayed "hello")
