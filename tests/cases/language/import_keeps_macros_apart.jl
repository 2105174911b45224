module Tools
macro twice(x)
    return :(2 * $x)
end
plain() = 1
end

import .Tools: @twice as @double
println(@double 4)
for code in (:(import .Tools: @twice as twice), :(import .Tools: plain as @plain))
    try
        eval(code)
    catch problem
        println(typeof(problem))
    end
end
