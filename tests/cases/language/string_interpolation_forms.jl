x, t = 3, (a = [1, 2],)
println("$x$x $(t.a[end]) $t.a $("nested $(x > 2 ? "y" : "n")") \$x $(x)th $(join(["$i" for i in 1:x], ",")) $(:sym) $(nothing) $(1.0f0) $('c') $([1.5]) $(t.a...)")
println("""a "quoted" $(
    x + 1
) \
    b""")
