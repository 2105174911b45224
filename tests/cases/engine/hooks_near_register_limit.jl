# tiers: interp manual
# A hook that inference runs has room even when wide frames have used up the interpreter's registers.
double(x) = x + x

struct Thorough <: Overlay end
depth(n) = n == 0 ? 0 : 1 + depth(n - 1)
allow_transform(::Thorough, ::typeof(double), types...) = true
transform(::Thorough, ir) = (depth(5000); ir)

doubled() = @with Thorough() eltype(map(double, Int[]))

@eval function descend(x)
    $((:($(Symbol(:x, i)) = x * $i) for i in 1:400)...)
    try
        return descend(x)
    catch
        return Base.invokelatest(doubled)
    end
end

println(descend(1))
