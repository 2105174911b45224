function f(n)
    @goto middle
    while n > 0
        print("a")
        @label middle
        local shown = n
        print(shown)
        n -= 1
    end
    println()
end
f(3)
