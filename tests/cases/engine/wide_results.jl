# Results around the number of registers that a call can return in, which is lowest on AArch64.

@noinline five(x) = (x, x + 1, x + 2, x + 3, x + 4)
@noinline six(x) = (x, x + 1, x + 2, x + 3, x + 4, x + 5)
@noinline seven(x) = (x, x + 1, x + 2, x + 3, x + 4, x + 5, x + 6)

all_three(x) = (five(x), six(x), seven(x))
println(all_three(1) === ((1, 2, 3, 4, 5), (1, 2, 3, 4, 5, 6), (1, 2, 3, 4, 5, 6, 7)))
println(all_three(0.5)[2][6])
