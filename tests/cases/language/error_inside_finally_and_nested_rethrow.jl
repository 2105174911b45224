function f()
    try
        try
            error("first")
        finally
            error("second")
        end
    catch e
        [x.exception.msg for x in current_exceptions()]
    end
end
function g()
    for i in 1:3
        try
            i == 2 && throw(i)
        catch n
            return n
        finally
            print("f", i)
        end
    end
end
println(f(), g(), try throw(:a) catch e; e end, try error("a", 1, :b) catch e; e end)
