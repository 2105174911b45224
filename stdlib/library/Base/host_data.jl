# The library's side of the host's conversions through serde, and of its questions about a value.

# A simpler value that stands for `x` as data, or `x` itself. The host asks again until nothing changes.
plain_data(x) = x
plain_data(::Missing) = nothing
plain_data(x::Some) = x.value
plain_data(x::Ref) = x[]
plain_data(x::Enum) = Symbol(x)
plain_data(x::VersionNumber) = string(x)
plain_data(x::UUID) = string(x)
plain_data(x::AbstractArray) = [selectdim(x, 1, row) for row in axes(x, 1)]
plain_data(x::AbstractVector) = x
plain_data(x::AbstractArray{<:Any,0}) = x[]

function plain_data(x::HostObject)
    names = propertynames(x)
    is_variant = host_variant(x) !== nothing
    isempty(names) && return is_variant ? Symbol(x) : x
    fields = NamedTuple{names}(map(name -> getproperty(x, name), names))
    is_variant || return fields
    # As serde writes a variant.
    content = names[1] !== :_1 ? fields : length(names) == 1 ? fields[1] : Tuple(fields)
    return NamedTuple{(Symbol(x),)}((content,))
end

# Whether the fields of one of the library's types are its meaning, and not the way in which it is built.
has_public_fields(x) = x isa Union{Pair,Complex,Exception}

function is_finite_collection(x)
    return !(x isa Number) && applicable(iterate, x) && !(IteratorSize(x) isa IsInfinite)
end

# `items` has each key and then its value.
function dict_of_items(::Type{D}, items::Vector{Any}) where {D}
    dict = D()
    for index in 1:2:length(items)
        dict[items[index]] = items[index+1]
    end
    return dict
end

listed_items(items::AbstractVector) = items
listed_items(dict::AbstractDict) = [(key, value) for (key, value) in dict]
listed_items(items) = vec(collect(items))

listed_property_names(x) = String[string(name) for name in propertynames(x)]

# The properties that the instances of a type can have, if the host has fixed them.
fixed_property_names(T::Type) = T <: HostValue && isconcretetype(T) ? host_field_names(T) : nothing
