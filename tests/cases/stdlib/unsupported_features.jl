# What the library leaves out says so.
for attempt in (() -> RawFD(0), () -> Regex("a(?R)?b"), () -> big(2)^(2^30), () -> Regex("(a"))
    try
        attempt()
    catch exception
        println(sprint(showerror, exception))
    end
end
