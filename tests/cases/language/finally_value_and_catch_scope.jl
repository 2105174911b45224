function f()
    r = try
        x = 1
        error("a")
    catch e
        @isdefined(x)
    finally
        3
    end
    local v
    try
        v = 1
        v = 2 + error("b")
    catch
    end
    r, v, @isdefined(e)
end
println(f())
