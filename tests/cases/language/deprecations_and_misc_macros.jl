new_name(x) = 2x
Base.@deprecate old_name(x) new_name(x)
Base.@deprecate older new_name false
println(old_name(1), older(2))
println(@static(Sys.iswindows() ? 1 : 2), @static(VERSION >= v"1.6" && 3))
x = @something nothing Some(nothing) 1
println(x, @coalesce(missing, 2))
