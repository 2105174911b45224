# Assignments read what overlaps their destination first, be it an index, a view or a reshaped array.
a = [2, 1]
a[a] .= 7
println(a)
a = [3, 1, 2]
v = view(a, a)
v[:] = [1, 2, 3]
println(a)
a = [2, 3, 1]
fill!(view(a, a), 1)
println(a)
m = [true, false, true]
m[m] .= false
println(m)
a = [2, 1, 3]
b = [10, 20, 30]
a .= view(b, a)
println(a)
a = [3, 1, 2]
b = [10, 20, 30]
a .= view(view(b, a), 3:-1:1)
println(a)
a = [2, 3, 1]
b = [3, 1, 2]
a[3:-1:1] = view(b, a)
println(a)
a = [1, 2, 3, 4]
b = reshape(a, 2, 2)
b .= view(a, [4 2; 3 1])
println(a)
a = [1 2; 3 4]
vec(a) .= view(a, 4:-1:1)
println(a)
a = [1, 2, 3]
a[[3, 2, 1]] = a
println(a)
a = [1, 2, 3]
println(append!(a, a))
a = [1, 2, 3]
println(prepend!(a, a))
a = [2, 3, 1]
println(permute!(a, a))
a = [2, 3, 1]
println(invpermute!(a, a))
a = [1 2; 3 4]
view(vec(a), 2:4) .= view(vec(a), 1:3)
println(a)
