a = [1 2 3; 4 5 6]
v = [3, 1, 2]
println(a[end], a[end, 1], a[1, end], a[begin, end-1], v[v[end]], v[end÷2], a[(1,)..., end], v[min(end, 5)], [v[end - i] for i in 0:1], v[[begin, end]])
v[end] += 1; v[begin], v[end] = v[end], v[begin]
println(v, (1, 2, 3)[end], "héllo"[end], @view(v[2:end]), v[(x -> x)(end)], v[end:-1:1])
