module Conf
level = 1
const FIXED = 2
global later::Int
end
Conf.level = 5
Conf.later = 2.0
println(Conf.level, Conf.later, isdefined(Conf, :nope), getfield(Conf, :FIXED))
try Conf.FIXED = 3 catch e println(typeof(e)) end
try Conf.fresh = 3 catch e println(typeof(e)) end
@eval Conf fresh = 4
println(Conf.fresh, Core.eval(Conf, :(level + 1)))
