# Orders that are values, given by position, and made by `ord`.

using Base.Order: Forward, Reverse, By, Perm, lt, ord

by_size = ord(isless, abs, true)
println(lt(by_size, -3, 2), ' ', sort([1, -3, 2]; order = by_size), ' ', ord(isless, identity, false) === Forward)
println(sort([1, 2, 3]; order = Perm(Forward, [30, 10, 20])), sort([2, 1, 3]; lt = isless, order = By(-)))
println(sort!([3, 2, 1], 1, 2, InsertionSort, Forward), sort!([1, 3, 2], QuickSort, Reverse))
println(sort([2, 1]; alg = Base.DEFAULT_STABLE), QuickSort isa Base.Sort.Algorithm)

v = [9, 7, 7, 4, 1]
println((searchsortedfirst(v, 7, Reverse), searchsortedlast(v, 7, Reverse), searchsorted(v, 5, Reverse)))
println((searchsortedfirst(v, 7, 3, 5, Reverse), searchsortedlast(v, 0, 2, 4, Reverse), searchsorted(v, 7, 3, 4, Reverse)))
println(sortperm!(zeros(Int, 2, 2), [4 1; 3 2]; dims = 1))
