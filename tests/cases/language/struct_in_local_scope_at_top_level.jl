let
    struct Inner
        x::Int
    end
    global made = Inner(1)
end
for n in 1:1
    @eval struct Looped end
end
try
    abstract type InTry end
catch
end
println(made, Looped(), InTry)
