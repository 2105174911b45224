# Songs and tables that are built from templates.
bottles(n) = "$(n == 0 ? "no more" : n) bottle$("s"^(n != 1))"
for n in 2:-1:0
    println(uppercasefirst(bottles(n)), " of beer, ", n > 0 ? "take $(n == 1 ? "it" : "one") down" : "go to the store", ", $(bottles(mod(n - 1, 100))).")
end
fizzbuzz(n) = (s = "Fizz"^(n % 3 == 0) * "Buzz"^(n % 5 == 0); isempty(s) ? n : s)
println(map(fizzbuzz, 9:15))
raindrops(n) = (s = prod(w for (k, w) in (3 => "Pling", 5 => "Plang", 7 => "Plong") if n % k == 0; init=""); s == "" ? "$n" : s)
println(raindrops.([8, 21, 105]))

results = "Owls;Bees;win\nBees;Cats;draw\nCats;Owls;loss"
table = Dict{AbstractString,Vector{Int}}()
for (home, away, result) in split.(split(results, "\n"), ";")
    i = findfirst(isequal(result), ["win", "draw", "loss"])
    get!(table, home, zeros(Int, 3))[i] += 1
    get!(table, away, zeros(Int, 3))[4-i] += 1
end
row(name, cells...) = join([rpad(name, 8), lpad.(cells, 2)...], " | ")
println(row("Team", "MP", 'W', 'D', 'L', :P))
for (team, (w, d, l)) in sort!(collect(table); by=((t, r),) -> (-3r[1] - r[2], t))
    println(row(team, w + d + l, w, d, l, 3w + d))
end
for n in 0:4
    println(" "^(4 - n), join(binomial.(n, 0:n), " "))
end
print(join(("$i×$j=$(lpad(i * j, 2, "0"))" * (j == i ? "\n" : "\t") for i in 1:3 for j in 1:i)))
println(string("a", 1, 2.0, 'c', :d, nothing, [1, 2], (1, "x"), 1:3), " ", "$(1//3) $(2im) $(0x10) $(1f0) $(["a"]) $(Set([1]))")
