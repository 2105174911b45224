# Numbers of several widths share a loop on SIMD lanes, and each is rounded as it is without them.
# tiers: auto jit manual

scale!(out, xs) = (for i in eachindex(out); out[i] = xs[i] * 0.1; end; out)
above!(out, xs) = (for i in eachindex(out); out[i] = xs[i] > 0.1; end; out)
narrow!(out, xs) = (for i in eachindex(out); out[i] = Float32(xs[i]) / 3f0 + 0.1; end; out)
rounded!(out, xs) = (for i in eachindex(out); out[i] = round(xs[i] * 0.5) - floor(xs[i] * 0.1); end; out)
signed_root!(out, xs) = (for i in eachindex(out); out[i] = copysign(sqrt(abs(Float32(xs[i]))), Float32(xs[i])) + 0.0; end; out)

function some!(out, xs)
    for i in eachindex(out)
        x = Float32(xs[i])
        if x < 3f0
            out[i] = ifelse(x < -9f0, x, 2x) * 0.3
        end
    end
    return out
end

edges(T::Type{<:AbstractFloat}) = T[0, -0.0, 0.1, 2.5, -3.5, NaN, Inf, -Inf, floatmin(T) / 4, floatmax(Float32), -10.7]
edges(T::Type{<:Integer}) = T[typemin(T), typemax(T), 0, 1, typemax(T) ÷ 3 > 0, typemax(T) - true, typemin(T) ÷ 5]

for kernel in (scale!, above!, narrow!, rounded!, signed_root!, some!)
    agreeing = 0
    for T in (Bool, Int8, UInt16, Int32, UInt32, Int64, Float32, Float64)
        xs = repeat(edges(T), 5)
        for Out in (kernel === above! ? (Bool,) : (Float32, Float64))
            expected = [only(kernel(ones(Out, 1), [x])) for x in xs]
            agreeing += isequal(@with(Vectorize(), kernel(ones(Out, length(xs)), xs)), expected)
        end
    end
    on_lanes = @with Vectorize() any(remark -> remark.applied, explain(kernel, zeros(Float32, 99), ones(Float32, 99)))
    println(kernel, " ", agreeing, " ", on_lanes)
end

println(Int8[-128, 5, 7] .* [true, false, true], " ", true * 0xff, " ", false * typemin(Int128))

# Several vectors of verdicts share one store, which must end where the loop does.
positive!(out, xs) = (for i in eachindex(xs); out[i] = xs[i] > zero(eltype(xs)); end; out)

for T in (Int8, Int16, Float32, Float64)
    is_right = all(0:150) do n
        xs = T[i * i % 7 - 2 for i in 1:n]
        @with(Vectorize(), positive!(fill(true, n + 70), xs)) == [map(x -> !signbit(x) && !iszero(x), xs); trues(70)]
    end
    println(T, " ", is_right)
end
