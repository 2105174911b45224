# Private names of Julia's for arrays, dictionaries and iterators.

export unsafe_copyto!

"Like `copyto!` with the same arguments. Fourtrack checks the indices here too."
unsafe_copyto!(dest::Array, at::Integer, source::Array, from::Integer, count::Integer) = copyto!(dest, at, source, from, count)

"Like `getindex`. Fourtrack checks the indices here too."
unsafe_getindex(a::AbstractArray, indices...) = a[indices...]

"Like `setindex!`. Fourtrack checks the indices here too."
unsafe_setindex!(a::AbstractArray, x, indices...) = setindex!(a, x, indices...)

"Makes an array forget an element, so that the element can be collected."
function _unsetindex!(a::Array{T}, i::Integer) where {T}
    isbitstype(T) ? checkbounds(a, i) : copyto!(a, Int(i), Vector{T}(undef, 1), 1, 1)
    return a
end

"An empty collection to which the items of `items` can be added."
emptymutable(items, ::Type{T} = eltype(items)) where {T} = T[]

"Whether `T` is a union whose members are all plain data."
isbitsunion(T) = T isa Union && all(isbitstype, uniontypes(T))

"A value that no collection holds, as the default of a look-up."
const secret_table_token = :var"#no such entry"

"The number of slots for a hash table: a power of two, and at least 16."
_tablesz(count::T) where {T<:Integer} = count < 16 ? T(16) : nextpow(T(2), count)

"How many values a type has, or `typemax(Int)` if it has many."
function max_values(T::Type)
    T isa Union && return min(typemax(Int), sum(member -> Int128(max_values(member)), uniontypes(T))) % Int
    T <: Union{Int8,UInt8,Int16,UInt16,Int32,UInt32} && return 1 << 8sizeof(T)
    return T === Bool ? 2 : issingletontype(T) ? 1 : typemax(Int)
end

"The index of the first `false` from `start` on, or `nothing`."
findnextnot(bits::AbstractArray{Bool}, start::Integer) = findnext(!, bits, Int(start))

"The index of the last `false` up to `start`, or `nothing`."
findprevnot(bits::AbstractArray{Bool}, start::Integer) = findprev(!, bits, Int(start))

"`filter!` for a dictionary whose entries may be deleted while it is iterated."
function filter_in_one_pass!(keep, dict::AbstractDict)
    for entry in dict
        keep(entry) || delete!(dict, entry.first)
    end
    return dict
end

"A dictionary of the pairs, whose type `make(K, V)` gives. The types are the narrowest that hold the pairs."
function dict_with_eltype(make, pairs, T::Type)
    T <: Union{Pair,Tuple{Any,Any}} && T isa DataType && T !== Union{} && !(pairs isa Generator) &&
        return make(fieldtype(T, 1), fieldtype(T, 2))(pairs)
    entries = applicable(iterate, pairs) ? [as_entry(item) for item in pairs] : not_entries()
    isempty(entries) && return isconcretetype(eltype(entries)) ? make(fieldtypes(eltype(entries))...)() : make(Any, Any)()
    joined(part) = mapreduce(entry -> typeof(part(entry)), promote_typejoin, entries)
    return make(joined(first), joined(last))(entries)
end

as_entry(item) = item isa Union{Pair,Tuple,AbstractVector} && length(item) == 2 ? item[1] => item[2] : not_entries()

"Adds the items to a collection of the kind of `model`, whose element type is the narrowest that holds them."
function grow_to!(model, itr)
    items = collect(item for item in itr)
    isempty(items) && return model
    grown = model isa AbstractDict ? empty(model, fieldtypes(eltype(items))...) : empty(model, eltype(items))
    foreach(item -> push!(grown, item), items)
    return grown
end

"Shows the items as a vector is shown, between the given brackets."
function show_vector(io::IO, items, opening = '[', closing = ']')
    text = sprint(show, collect(items); context = io)
    print(io, replace(chop(text), '[' => opening; count = 1), closing)
end

"Sizes as text, such as `2×3` or `4-element`."
dims2string(sizes) = isempty(sizes) ? "0-dimensional" : length(sizes) == 1 ? "$(sizes[1])-element" : join(sizes, '×')

"The strides of a dense array with these sizes, whose first stride is `stride`."
size_to_strides(stride, sizes...) = isempty(sizes) ? () : (stride, size_to_strides(stride * sizes[1], tail(sizes)...)...)

"The length up to which a sort should insert rather than split."
const SMALL_THRESHOLD = 20

"The result of reducing no items of type `T`."
const reduce_empty = neutral_element

"The result of reducing one item."
const reduce_first = sole_result

"The result of mapping and reducing no items of type `T`."
mapreduce_empty(f, op, T::Type) = empty_result(f, op, T[])

"The result of mapping and reducing one item."
mapreduce_first(f, op, x) = sole_result(op, f(x))

"A vector of so many bytes, from which a `String` is to be made."
StringVector(count::Integer) = Vector{UInt8}(undef, count)

"The start of a text that fits a width and holds none of `chars`, with `mark` at its end if it was cut."
function _truncate_at_width_or_chars(ignores_escapes::Bool, text::AbstractString, width::Integer, chars = "\r\n", mark = "…")
    textwidth(text) <= width && !any(in(chars), text) && return String(text)
    kept = IOBuffer()
    room = width - textwidth(mark)
    for c in text
        (c in chars || (room -= textwidth(c)) < 0) && break
        print(kept, c)
    end
    return String(take!(kept)) * mark
end

"A tuple of numbers, one of which two arrays have in common if they may share their elements."
function dataids(a::AbstractArray)
    root = storage_root(a)
    return typeof(root) !== typeof(a) && root isa AbstractArray ? dataids(root) : ismutable(root) ? (objectid(root),) : ()
end

"A copy of an array that shares no elements with it."
const unaliascopy = detached

"Whether a change to one of two arrays may change the other."
mightalias(a::AbstractArray, b::AbstractArray) = may_overlap(a, b) || holds_indices_of(a, b) || holds_indices_of(b, a)

holds_indices_of(a::AbstractArray, v::AbstractArray) =
    v isa SubArray && any(picks -> picks isa AbstractArray && shares_storage(a, picks), v.indices)

"The length up to which a reduction runs straight through, and is not split in halves."
pairwise_blocksize(f, op) = LONGEST_PLAIN_SUM

"`insertdims` with the dimensions as an argument."
_insertdims(a::AbstractArray, dims) = insertdims(a; dims)

"Throws an `ArgumentError`."
_throw_argerror(message) = throw(ArgumentError(message))

"A tuple of `N` ranges, as `axes` gives."
const Indices{N} = NTuple{N,AbstractUnitRange}

"What stands for the `init` that a reduction was not given."
struct _InitialValue end

"`f(f(init, 1), 2)` and so on, up to `N`."
_foldoneto(f, init, ::Val{N}) where {N} = foldl(f, 1:N; init)

"The length of a dimension that is given as a number or a range."
to_dim(n::Integer) = n
to_dim(r::OneTo) = length(r)

const Stateful = Iterators.Stateful
