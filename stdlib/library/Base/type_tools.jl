# Taking types apart and putting them together. Programs reach these as `Base.name` or `Core.name`.

export isdispatchtuple, fieldoffset

"The type that has no values, `Union{}`."
const Bottom = Union{}

"`Core.Typeof(x)` is the type that dispatch sees for `x`: `Type{x}` for a type, and otherwise `typeof(x)`."
Typeof(x) = x isa Type ? Type{x} : typeof(x)

"The list in `T.parameters` or `T.types`."
struct SimpleVector{Items<:Tuple}
    items::Items
end

"`Core.svec(items...)` makes a `SimpleVector`."
svec(items...) = SimpleVector(items)

length(list::SimpleVector) = length(list.items)
firstindex(::SimpleVector) = 1
lastindex(list::SimpleVector) = length(list.items)
keys(list::SimpleVector) = keys(list.items)
getindex(list::SimpleVector, i::Integer) = list.items[i]
getindex(list::SimpleVector, picks::AbstractVector) = SimpleVector(list.items[picks])
iterate(list::SimpleVector, i::Int = 1) = iterate(list.items, i)
rest(list::SimpleVector, i::Int = 1) = SimpleVector(rest(list.items, i))
split_off_last(list::SimpleVector, n::Int) = map(SimpleVector, split_off_last(list.items, n))
map(f, list::SimpleVector) = Any[f(item) for item in list]
==(a::SimpleVector, b::SimpleVector) = a.items == b.items
show(io::IO, list::SimpleVector) = print(io, "svec(", join(map(repr, list.items), ", "), ')')

"`typename(T)` holds the `name`, the `module` and the `wrapper` that all instances of a declared type share."
typename(T::Type) = TypeName(type_name(T), type_module(T), type_wrapper(T))

"`unwrap_unionall(T)` is `T` without its outer `where`s."
unwrap_unionall(T) = T isa UnionAll ? unwrap_unionall(T.body) : T

"`rewrap_unionall(body, T)` puts the outer `where`s of `T` around `body`."
rewrap_unionall(body, T) = T isa UnionAll ? UnionAll(T.var, rewrap_unionall(body, T.body)) : body

"`uniontypes(T)` is a vector of the members of a union."
uniontypes(T::Type) = Any[listed_union_members(T)...]

"`nonnothingtype(T)` is `T` without `Nothing`."
nonnothingtype(::Type{T}) where {T} = without_member(T, Nothing)

"`T` without the members of its union that are subtypes of `Unwanted`."
typesplit(T::Type, Unwanted::Type) = without_member(T, Unwanted)

"The common type of the values."
promote_typeof(values...) = promoted_typeof(values)

"`isvarargtype(T)` says whether `T` is a `Vararg`."
isvarargtype(T) = T isa TypeofVararg

"`tuple_type_head(T)` is the first element type of a tuple type."
tuple_type_head(T::Type{<:Tuple}) = fieldtype(T, 1)

"`tuple_type_tail(T)` is a tuple type without its first element."
function tuple_type_tail(T::Type{<:Tuple})
    items = type_parameters(T)
    return isvarargtype(first(items)) ? T : rewrap_unionall(Tuple{tuple_tail(items)...}, T)
end

"`tuple_type_cons(S, T)` is the tuple type `T` with a first element of type `S`."
tuple_type_cons(S::Type, T::Type{<:Tuple}) = Tuple{S,type_parameters(T)...}

"`isdispatchtuple(T)` says whether `T` is a tuple type that the arguments of a call could have."
isdispatchtuple(T) = T isa DataType && T <: Tuple && all(is_dispatch_element, type_parameters(T))
is_dispatch_element(T) = T === TypeofBottom || T isa DataType && (T <: Type ? type_name(T) === :Type : isconcretetype(T))

"`issingletontype(T)` says whether `T` has exactly one instance."
issingletontype(T) = isbitstype(T) && sizeof(T) == 0

"`allocatedinline(T)` says whether values of type `T` are plain data that lies within arrays and fields."
allocatedinline(T::Type) = isbitstype(T)

"`fieldindex(T, name, must_exist = true)` is the number of a field. It is 0 for a missing one that need not exist."
function fieldindex(T::Type, name::Symbol, must_exist::Bool = true)
    index = findfirst(==(name), fieldnames(T))
    return index !== nothing ? index : must_exist ? throw(FieldError(T, name)) : 0
end

"`return_types(f, types)` is a vector that holds the inferred type of what such calls return."
return_types(f, types) = Any[return_type(f, types isa Type ? types : Tuple{types...})]
