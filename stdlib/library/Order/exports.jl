# `Base.Order` offers the orders that sorting functions take as their `order` keyword.

export Ordering, Forward, Reverse, ForwardOrdering, ReverseOrdering, By, Lt, Perm, lt, ord
