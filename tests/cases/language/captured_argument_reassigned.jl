function f(x; k = 1)
    g = () -> (x, k)
    x += 1
    k += 1
    g()
end
function h(r::Int)
    r < 0 && (r = -r)
    let r = r
        x -> x * r
    end
end
println(f(1), h(-2)(3))
