function f(fail)
    try
        print("a")
        fail && error("x")
    catch
        print("b")
    else
        print("c")
    finally
        println("d")
    end
end
f(true); f(false)
function g()
    for i in 1:3
        try
            i == 1 && continue
            i == 2 && break
        finally
            print(i)
        end
    end
    try
        return 1
    finally
        return 2
    end
end
println(g())
