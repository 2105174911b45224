baremodule Bare
import Base: +
public f
f(x) = x + 1
end
println(Bare.f(1), isdefined(Bare, :println), Base.ispublic(Bare, :f), Base.isexported(Bare, :f))
