# A view changes with its parent, and with the array that holds its indices.
picks, items, others = [1, 3], [10, 20, 30], [1, 2, 3]
chosen = view(items, picks)
println(Base.mightalias(items, chosen), " ", Base.mightalias(picks, chosen), " ", Base.mightalias(chosen, view(picks, :)))
println(Base.mightalias(chosen, view(others, picks)), " ", Base.mightalias(others, chosen))
