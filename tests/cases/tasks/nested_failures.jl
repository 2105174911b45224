# An exception is wrapped once for each task that it leaves, and each task handles its own.
root(e) = e isa TaskFailedException ? (1 + root(e.task.result)[1], root(e.task.result)[2]) : (0, e)
chain(n) = n == 0 ? throw(DomainError(0, "deep")) : fetch(@async chain(n - 1))
println(try chain(5) catch e; root(e) end)
function handling(name)
    try
        error(name)
    catch
        try
            error(name, "2")
        catch
            yield()
            return [item.exception.msg for item in current_exceptions()]
        end
    end
end
println(fetch.([@async(handling("a")), @async(handling("b"))]), " ", length(current_exceptions()))
failed = @async [1][2]
wait(failed; throw = false)
println(typeof(current_exceptions(failed)[1].exception), " ", occursin("BoundsError", sprint(showerror, TaskFailedException(failed))))
