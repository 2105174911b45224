# `Base.Order` offers the values for the `order` keyword of sorting functions.

export Ordering, Forward, Reverse
