# Names that Julia keeps private, and that programs written for it use all the same.

"Like `getindex`. Fourtrack checks the indices here too."
unsafe_getindex(a::AbstractArray, indices...) = a[indices...]

"Like `setindex!`. Fourtrack checks the indices here too."
unsafe_setindex!(a::AbstractArray, x, indices...) = setindex!(a, x, indices...)
