f() = error("deep")
try
    f()
catch e
    bt = catch_backtrace()
    println(any(frame -> frame.func === :f, stacktrace(bt)))
    println(startswith(sprint(showerror, e, bt), "deep"))
    println(current_exceptions()[1].exception.msg)
end
