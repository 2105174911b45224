# Backticks split a text into words, and an interpolated value is never split again.
# tiers: auto
x, several, none = "a b; rm *", ["1", "2"], String[]
quiet = Cmd(`p q`; ignorestatus = true, dir = "d")
for command in [`a 'b c' "d $x" e\ f`, `a $several.$several`, `a x$none "$none" y`, `a '' "" $("")`, `a '$x' \$x`,
                `a $(1 + 2)x $(several[1]) $x'q' $[:s, 'c'] $(1:2) $(1.5) $missing`, `a "\n\"\\\$" '\n' \n "it's"`,
                `a \`b é`, ``, `$quiet r`]
    println(command, " ", command.exec)
end
println(`a \
         b
         c`, ```a "b" 'c'```, `$quiet`.ignorestatus)

for text in ["a | b", "a *", "a ~/x", "a 'b", "a \"b", "a \$", "a \$ b", "a \$nothing"]
    try
        eval(Meta.parse("`$text`"))
    catch error
        println((error isa LoadError ? error.error : error).msg)
    end
end

println(collect(`a b`), `a b`[end], length(`a b`), `a` == `a`, `a` == ignorestatus(`a`), [`a`])
println(Base.shell_split("a 'b c' \$d |"), Base.shell_escape(`a 'b c' '|'`), Base.shell_escape_posixly("a b", "|", "it's", ""))
println(setenv(`a`, "A" => 1; dir = "/x"), setenv(`a`, ["A=1"]), addenv(setenv(`a`, Dict("A" => "1")), "B" => 2, "A" => nothing))
println(addenv(`a`, "B" => 2; inherit = false), " ", length(addenv(`a`, "NOT SET" => 2).env) == length(ENV) + 1)
println(pipeline(`a` & `b`, `c`, "f"), " ", pipeline("f", `a`), " ", pipeline(`a`; stderr = `b`))
