# Private names of Julia's for iterators, which packages rely on.

"The number of elements of a tuple type, or `nothing` if it varies."
_counttuple(T::Type{<:Tuple}) = T isa DataType && !any(isvarargtype, T.parameters) ? fieldcount(T) : nothing

"The size trait of zipping iterators that have these traits."
zip_iteratorsize() = IsInfinite()
zip_iteratorsize(trait) = trait
zip_iteratorsize(a, b, others...) = zip_iteratorsize(size_of_both(a, b), others...)

function size_of_both(a::IteratorSize, b::IteratorSize)
    a === b && return a
    (a isa SizeUnknown || b isa SizeUnknown) && return SizeUnknown()
    return HasLength()
end

"The element-type trait of zipping iterators that have these traits."
zip_iteratoreltype(traits...) = all(trait -> trait isa HasEltype, traits) ? HasEltype() : EltypeUnknown()

"The inferred type of what `iterate` gives."
approx_iter_type(T::Type) = Union{Nothing,return_type(iterate, Tuple{T})}
