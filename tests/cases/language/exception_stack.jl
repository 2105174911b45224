try
    try
        error("a")
    catch
        error("b")
    end
catch e
    println(e.msg)
end
try
    try throw(1) finally print("f") end
catch e
    println(e)
end
try
    try error("a") catch; println(length(current_exceptions())); bt = catch_backtrace(); rethrow() end
catch e
    println(sprint(showerror, e))
end
