"Adds one."
inc(x) = x + 1
"A point."
struct Pt end
println(Docs.hasdoc(@__MODULE__, :inc), Docs.hasdoc(@__MODULE__, :Pt), Docs.hasdoc(@__MODULE__, :nope), Docs.hasdoc(Base, :sum))
macro made(name)
    quote
        Base.@__doc__ $(esc(name))() = 1
    end
end
"Made by a macro."
@made mk
println(mk(), Docs.hasdoc(@__MODULE__, :mk))
Core.@doc "More." inc
