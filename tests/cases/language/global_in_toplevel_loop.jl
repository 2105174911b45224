total = 0
for i in 1:3
    global total += i
    fresh = i
end
println(total, @isdefined(fresh))
i = 0
while i < 3
    global i
    i += 1
end
println(i)
begin
    local hidden = 1
    shown = hidden + 1
end
println(shown, @isdefined(hidden))
