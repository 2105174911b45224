# What primitives do with tags. The few native ones that move values are written out here. The library's own primitives
# on containers come down to those, so they are entered. All others get plain values.

intercept_primitive(o::TaggingOverlay, call, kind) = interception(key(o), call, kind, on_plain_values)

# The answer of `intercept_primitive`, where `compute` is the hook for a primitive that computes with wrapped values.
function interception(K::Type, call::Type, kind::Symbol, compute::Function)
    types = type_parameters(call)
    wrapped, inert = false, true
    for T in types
        wrapper = T <: Wrapper{<:Any,K}
        wrapped |= wrapper
        inert &= is_scalar(wrapper ? type_parameters(T)[1] : T)
    end
    F = types[1] <: Wrapper{<:Any,K} ? type_parameters(types[1])[1] : types[1]
    kind === :missing && return wrapped ? on_plain_values : nothing
    F <: Union{typeof(is_under),typeof(tag_under),typeof(ask_under)} && return answer
    F <: typeof(is_tracked) && return answer
    F <: Union{typeof(invoke),typeof(invokelatest)} && return nothing
    F <: Union{typeof(unwrapped),typeof(return_type)} && return wrapped || F <: typeof(return_type) ? on_plain_values : nothing
    F <: HeapMove && return wrapped || touches_heap(types[2]) ? move : nothing
    F <: ValueMove && return wrapped ? move : nothing
    if kind === :library && (!inert || F <: ScalarMove)
        return wrapped || any(touches_heap, types) ? :enter : nothing
    end
    return wrapped ? compute : nothing
end

const HeapMove = Union{
    typeof(getfield),typeof(setfield!),typeof(getglobal),typeof(setglobal!),typeof(throw),
    typeof(array_get),typeof(array_set!),typeof(array_push!),typeof(array_grow!),typeof(array_delete!),
    typeof(array_copy!),typeof(array_reshape),typeof(sort_built_in!),
}

const ValueMove = Union{
    typeof(tuple),typeof(tuple_tail),typeof(named_tuple),typeof(merge_named),typeof(other_keywords),
    typeof(new_struct),typeof(new_closure),typeof(ifelse),typeof(typeassert),typeof(check_keyword),
}

# The library's primitives that only move their arguments, even if those are scalars.
const ScalarMove = Union{
    typeof(identity),typeof(convert),typeof(vect),typeof(getindex),typeof(iterate),typeof(getproperty),typeof(something),
    typeof(indexed_iterate),typeof(first),typeof(last),typeof(promote),Type{<:Pair},
}

is_scalar(T::Type) = T <: Union{Real,AbstractChar,AbstractString,Symbol,Nothing,Type,Function,IO,RoundingMode} && !(T <: Function && fieldcount(T) > 0)

# Whether a value of this type may lead to an object that has a shadow.
touches_heap(T::Type) = !(isbitstype(T) || T <: Union{String,Symbol,Type,IO})

on_plain_values(o::TaggingOverlay, f, args...; kw...) = on_plain(key(o), f, args, values(kw))

on_plain(::Type{K}, f, args::Tuple, ::NamedTuple{()}) where {K} = plain(K, f)(plain_items(K, args)...)
function on_plain(::Type{K}, f, args::Tuple, kw::NamedTuple{names}) where {K,names}
    return plain(K, f)(plain_items(K, args)...; named_tuple(names, plain_items(K, values(kw)))...)
end

plain_items(::Type, ::Tuple{}) = ()
plain_items(::Type{K}, items::Tuple) where {K} = (plain(K, getfield(items, 1)), plain_items(K, tuple_tail(items))...)

# The program's view of a new `object`, whose fields were made from `items`.
function built(o::TaggingOverlay, object, items::Tuple)
    K = key(o)
    has_wrapper(K, items) || return object
    if ismutable(object)
        for i in 1:nfields(items)
            stored!(o, object, i, getfield(items, i))
        end
        return object
    end
    fields = field_wrappers(K, typeof(object), Val(1), items)
    return new_struct(Carrier{typeof(object),K,typeof(fields)}, object, fields)
end

has_wrapper(::Type, ::Tuple{}) = false
has_wrapper(::Type{K}, items::Tuple) where {K} = getfield(items, 1) isa Wrapper{<:Any,K} || has_wrapper(K, tuple_tail(items))

field_wrappers(::Type, ::Type, ::Val, ::Tuple{}) = ()
function field_wrappers(::Type{K}, ::Type{T}, ::Val{i}, items::Tuple) where {K,T,i}
    x = getfield(items, 1)
    wrapper = !(x isa Wrapper{<:Any,K}) ? nothing : isconcretetype(fieldtype(T, i)) ? x : Loose(x)
    return (wrapper, field_wrappers(K, T, Val(i + 1), tuple_tail(items))...)
end

gather(o::TaggingOverlay, items) = items
gather(o::TaggingOverlay, items::Tuple) = has_wrapper(key(o), items) ? built(o, plain_items(key(o), items), items) : items
function gather(o::TaggingOverlay, items::NamedTuple{names}) where {names}
    return built(o, named_tuple(names, plain_items(key(o), values(items))), values(items))
end

spread(::TaggingOverlay, items) = items
spread(o::TaggingOverlay, items::Vector) = Any[loaded(o, items, i, items[i]) for i in eachindex(items)]
spread(o::TaggingOverlay, items::Tagged) = istagged(items, o) ? spread(o, bare(key(o), items)) : items
function spread(o::TaggingOverlay, items::Carrier{T}) where {T}
    items isa Carrier{T,key(o)} || return items
    fields = merged_fields(values(getfield(items, :value)), getfield(items, :fields))
    return T <: NamedTuple ? named_tuple(fieldnames(T), fields) : fields
end

merged_fields(::Tuple{}, ::Tuple{}) = ()
function merged_fields(items::Tuple, wrappers::Tuple)
    return (field_value(getfield(items, 1), getfield(wrappers, 1)), merged_fields(tuple_tail(items), tuple_tail(wrappers))...)
end

field_value(x, ::Nothing) = x
field_value(x, loose::Loose) = loose.wrapper
field_value(x, wrapper) = wrapper

@generated field_index(::Type{T}, name::Symbol) where {T} =
    foldr((i, others) -> :(name === $(QuoteNode(fieldname(T, i))) ? $i : $others), 1:fieldcount(T); init = 0)
field_index(::Type, index::Int) = index

move(o::TaggingOverlay, f::Tagged, args...) = move(o, untag(f, o), args...)

move(o::TaggingOverlay, ::typeof(tuple), items...) = gather(o, items)
move(o::TaggingOverlay, ::typeof(tuple_tail), items) = gather(o, tuple_tail(spread(o, items)))
move(o::TaggingOverlay, ::typeof(named_tuple), names, items) = gather(o, named_tuple(plain(key(o), names), spread(o, items)))
move(o::TaggingOverlay, f::Union{typeof(merge_named),typeof(other_keywords)}, a, b) = gather(o, f(spread(o, a), spread(o, b)))
move(o::TaggingOverlay, ::typeof(ifelse), condition, a, b) = ifelse(plain(key(o), condition), a, b)

function move(o::TaggingOverlay, f::Union{typeof(new_struct),typeof(new_closure)}, T, items...)
    return built(o, f(plain(key(o), T), plain_items(key(o), items)...), items)
end

function move(o::TaggingOverlay, f::Union{typeof(typeassert),typeof(check_keyword)}, x, others...)
    f(plain(key(o), x), plain_items(key(o), others)...)
    return x
end

move(o::TaggingOverlay, ::typeof(throw), x) = (noted!(o, throw, x); throw(plain(key(o), x)))

function move(o::TaggingOverlay, ::Union{typeof(getfield),typeof(getglobal)}, holder, selector, orders...)
    K = key(o)
    object, name, carrier = plain(K, holder), plain(K, selector), bare(K, holder)
    x = getfield(object, name, orders...)
    object isa Module && return read_global(o, object, name, x)
    ismutable(object) && return loaded(o, object, field_index(typeof(object), name), x)
    carrier isa Carrier{<:Any,K} || return x
    index, wrappers = field_index(typeof(object), name), getfield(carrier, :fields)
    return field_value(x, getfield(wrappers, index))
end

function move(o::TaggingOverlay, f::Union{typeof(setfield!),typeof(setglobal!)}, holder, selector, x, orders...)
    object, name = plain(key(o), holder), plain(key(o), selector)
    f(object, name, plain(key(o), x), orders...)
    object isa Module ? wrote_global(o, object, name, x) : stored!(o, object, field_index(typeof(object), name), x)
    return x
end

linear_index(::Array, ::Int) = 1
linear_index(a::Array, dimension::Int, i::Int) = i
linear_index(a::Array, dimension::Int, i::Int, others::Int...) = i + array_size(a, dimension) * (linear_index(a, dimension + 1, others...) - 1)

function move(o::TaggingOverlay, ::typeof(array_get), holder, indices...)
    a, at = plain(key(o), holder), plain_items(key(o), indices)
    x = array_get(a, at...)
    return loaded(o, a, linear_index(a, 1, at...), x)
end

function move(o::TaggingOverlay, ::typeof(array_set!), holder, x, indices...)
    a, at = plain(key(o), holder), plain_items(key(o), indices)
    array_set!(a, plain(key(o), x), at...)
    stored!(o, a, linear_index(a, 1, at...), x)
    return holder
end

function move(o::TaggingOverlay, ::typeof(array_push!), holder, x)
    a = array_push!(plain(key(o), holder), plain(key(o), x))
    stored!(o, a, array_length(a), x)
    return holder
end

function move(o::TaggingOverlay, f::Union{typeof(array_grow!),typeof(array_delete!)}, holder, place...)
    a, (at, count) = plain(key(o), holder), plain_items(key(o), place)
    wrappers = shadow(o, a) === nothing ? nothing : shadow!(o, a, array_length(a))
    f(a, at, count)
    wrappers === nothing || (f === array_grow! ? open_places! : f)(wrappers, at, count)
    return holder
end

function move(o::TaggingOverlay, ::typeof(array_copy!), holder, others...)
    a, (at, source, source_at, count) = plain(key(o), holder), plain_items(key(o), others)
    array_copy!(a, at, source, source_at, count)
    if shadow(o, source) !== nothing
        array_copy!(shadow!(o, a, array_length(a)), at, shadow!(o, source, array_length(source)), source_at, count)
    elseif shadow(o, a) !== nothing
        foreach(i -> stored!(o, a, i, nothing), at:at+count-1)
    end
    return holder
end

function move(o::TaggingOverlay, ::typeof(sort_built_in!), holder, from, to)
    a = plain(key(o), holder)
    items = shadow(o, a) === nothing ? Any[] : spread(o, a)[sortperm(a)]
    sort_built_in!(a, 1, length(a))
    foreach(i -> stored!(o, a, i, items[i]), eachindex(items))
    return holder
end

# The two share their elements, and so their shadow.
function move(o::TaggingOverlay, ::typeof(array_reshape), holder, extents...)
    a = plain(key(o), holder)
    reshaped = array_reshape(a, plain_items(key(o), extents)...)
    attach!(reshaped, heap_key(o), shadow!(o, a, 0))
    return reshaped
end
