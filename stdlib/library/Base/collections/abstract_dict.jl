# What every dictionary can do, given `get`, `setindex!`, `delete!`, `iterate` and `length`. Also `IdDict`.

export AbstractDict, IdDict, KeyError, haskey, get, get!, getkey, delete!, keytype, valtype
export merge, merge!, mergewith, mergewith!

"A collection of values of type `V` under keys of type `K`."
abstract type AbstractDict{K,V} end

"A dictionary or a set lacks the key that was asked for."
struct KeyError <: Exception
    key::Any
end

function showerror(io::IO, e::KeyError)
    print(io, "KeyError: key ")
    show(io, e.key)
    print(io, " not found")
end

"What can be called to make a default: a function or a type."
const Callable = Union{Function,Type}

# The default that tells a missing key from every stored value.
struct NoEntry end

"The type of the keys of a dictionary or an array."
keytype(::Type{<:AbstractDict{K}}) where {K} = K
keytype(d::AbstractDict) = keytype(typeof(d))

"The type of the values of a dictionary or an array."
valtype(::Type{<:AbstractDict{<:Any,V}}) where {V} = V
valtype(d::AbstractDict) = valtype(typeof(d))

eltype(::Type{<:AbstractDict{K,V}}) where {K,V} = Pair{K,V}
isempty(d::AbstractDict) = length(d) == 0
empty(d::AbstractDict, ::Type{K}, ::Type{V}) where {K,V} = Dict{K,V}()
empty(d::AbstractDict, ::Type{V} = valtype(d)) where {V} = empty(d, keytype(d), V)
copy(d::AbstractDict) = add_entries!(empty(d), d)
sizehint!(d::AbstractDict, n; shrink::Bool = true) = d
convert(::Type{D}, d::AbstractDict) where {D<:AbstractDict} = d isa D ? d : D(d)

function add_entries!(d::AbstractDict, entries)
    for (key, value) in entries
        d[key] = value
    end
    return d
end

# Pairs that are written out may differ in type, so each has a store of its own.
add_entries!(d::AbstractDict, ::Tuple{}) = d
function add_entries!(d::AbstractDict, entries::Tuple{Pair,Vararg{Pair}})
    nfields(entries) > 8 && return add_entries!(d, Any[entries...])
    d[entries[1].first] = entries[1].second
    return add_entries!(d, tuple_tail(entries))
end

# A dictionary of the narrowest key and value types that hold the entries.
dictionary_of(Kind::Type, d::AbstractDict{K,V}) where {K,V} = Kind{K,V}(d)

function dictionary_of(Kind::Type, itr)
    entries = itr isa Union{Tuple,Array} ? itr : collect(itr)
    declared = entry_types(eltype(entries))
    declared === nothing || return add_entries!(new_dictionary(Kind, declared), entries)
    isempty(entries) && return Kind{Any,Any}()
    K, V = Union{}, Union{}
    for entry in entries
        entry isa Union{Pair,Tuple{Any,Any}} || is_entry(entry) || not_entries()
        key, value = entry
        K, V = promote_typejoin(K, typeof(key)), promote_typejoin(V, typeof(value))
    end
    return add_entries!(Kind{K,V}(), entries)
end

is_entry(entry) = isiterable(typeof(entry)) && !(haslength(entry) && length(entry) != 2)
not_entries() = throw(ArgumentError("a dictionary is made from pairs or tuples of two items"))

entry_types(::Type) = nothing
entry_types(::Type{Pair{K,V}}) where {K,V} = Pair{K,V}
entry_types(::Type{Tuple{K,V}}) where {K,V} = Pair{K,V}

new_dictionary(Kind::Type, ::Type{Pair{K,V}}) where {K,V} = Kind{K,V}()

"""
Whether a collection has a value under `key`.

Example:

    haskey(Dict(:a => 1), :a)  # => true
"""
haskey(d::AbstractDict, key) = key in keys(d)

function getindex(d::AbstractDict, key)
    value = get(d, key, NoEntry())
    return value isa NoEntry ? throw(KeyError(key)) : value
end
getindex(d::AbstractDict, a, b, others...) = d[(a, b, others...)]
setindex!(d::AbstractDict, value, a, b, others...) = setindex!(d, value, (a, b, others...))

"""
    get(collection, key, default)
    get(f, collection, key)

The value under `key`, or else `default` or `f()`.

Example:

    get(Dict(:a => 1), :b, 0)  # => 0
"""
function get(f::Callable, d::AbstractDict, key)
    value = get(d, key, NoEntry())
    return value isa NoEntry ? f() : value
end

"""
Like `get`, and stores the default under a missing key.

Example:

    groups = Dict{Symbol,Vector{Int}}()
    push!(get!(groups, :odd, Int[]), 1)  # => [1]
"""
function get!(d::AbstractDict, key, default)
    value = get(d, key, NoEntry())
    return value isa NoEntry ? stored!(d, key, default) : value
end

function get!(f::Callable, d::AbstractDict, key)
    value = get(d, key, NoEntry())
    return value isa NoEntry ? stored!(d, key, f()) : value
end

stored!(d::AbstractDict{K,V}, key, value) where {K,V} = d[key] = convert(V, value)

"The stored key that equals `key`, or else `default`."
function getkey end

"""
Removes `key` from a dictionary or a set, if it is there, and gives the collection.

Example:

    delete!(Dict(:a => 1, :b => 2), :a)  # => Dict(:b => 2)
"""
function delete! end

function pop!(d::AbstractDict, key)
    value = d[key]
    delete!(d, key)
    return value
end
pop!(d::AbstractDict, key, default) = haskey(d, key) ? pop!(d, key) : default

function push!(d::AbstractDict, entry::Pair)
    d[entry.first] = entry.second
    return d
end

function in(entry, d::AbstractDict)
    entry isa Pair || error("a dictionary holds pairs: look for `key => value`, or in its `keys` or `values`")
    value = get(d, entry.first, NoEntry())
    return !(value isa NoEntry) && value == entry.second
end

"Adds the entries of the other dictionaries to `d`. The last value of a key wins."
function merge!(d::AbstractDict, others::AbstractDict...)
    for other in others
        add_entries!(d, other)
    end
    return d
end

"""
A new dictionary or named tuple with the entries of all. The last value of a key wins.

Example:

    merge((a = 1, b = 2), (b = 3,))  # => (a = 1, b = 3)
"""
merge(d::AbstractDict, others::AbstractDict...) = merge!(copy_for_merging(d, others...), others...)
merge(f::Callable, d::AbstractDict, others::AbstractDict...) = mergewith(f, d, others...)
merge!(f::Callable, d::AbstractDict, others::AbstractDict...) = mergewith!(f, d, others...)

"Like `merge!`, combining the values of a shared key with `f`."
function mergewith!(f, d::AbstractDict, others::AbstractDict...)
    for other in others, (key, value) in other
        d[key] = haskey(d, key) ? f(d[key], value) : value
    end
    return d
end
mergewith!(f) = (dictionaries...) -> mergewith!(f, dictionaries...)

"Like `merge`, combining the values of a shared key with `f`."
mergewith(f, d::AbstractDict, others::AbstractDict...) = mergewith!(f, copy_for_merging(d, others...), others...)
mergewith(f) = (dictionaries...) -> mergewith(f, dictionaries...)

copy_for_merging(d::AbstractDict, others...) = add_entries!(new_dictionary(Dict, promote_eltype(d, others...)), d)

filter(f, d::AbstractDict) = add_entries!(empty(d), Filter(f, d))

function filter!(f, d::AbstractDict)
    for entry in collect(d)
        f(entry) || delete!(d, entry.first)
    end
    return d
end

# Dictionaries that compare their keys in different ways are never equal.
may_be_equal(a::AbstractDict, b::AbstractDict) = (a isa IdDict) == (b isa IdDict) && length(a) == length(b)

function ==(a::AbstractDict, b::AbstractDict)
    may_be_equal(a, b) || return false
    verdict = true
    for entry in a
        found = entry in b
        found === false && return false
        found === true || (verdict = found)
    end
    return verdict
end

function isequal(a::AbstractDict, b::AbstractDict)
    a === b && return true
    may_be_equal(a, b) || return false
    for (key, value) in a
        isequal(value, get(b, key, NoEntry())) || return false
    end
    return true
end

function hash(items::Union{AbstractDict,AbstractSet}, h::UInt)
    in_any_order = UInt(items isa AbstractSet)
    for x in items
        in_any_order += hash(x)
    end
    return hash(in_any_order, h)
end

struct KeySet{K,D<:AbstractDict{K}} <: AbstractSet{K}
    dict::D
end

struct ValueIterator{D<:AbstractDict}
    dict::D
end

keys(d::AbstractDict{K}) where {K} = KeySet{K,typeof(d)}(d)
values(d::AbstractDict) = ValueIterator(d)
eachindex(d::AbstractDict) = keys(d)
length(part::Union{KeySet,ValueIterator}) = length(part.dict)
eltype(::Type{ValueIterator{D}}) where {D} = valtype(D)
in(key, set::KeySet) = get(set.dict, key, NoEntry()) !== NoEntry()
in(key, set::KeySet{<:Any,<:Dict}) = haskey(set.dict, key)

function iterate(part::Union{KeySet,ValueIterator}, state...)
    next = iterate(part.dict, state...)
    return next === nothing ? nothing : (part isa KeySet ? next[1].first : next[1].second, next[2])
end

function map!(f, part::ValueIterator)
    for (key, value) in pairs(part.dict)
        part.dict[key] = f(value)
    end
    return part
end

struct ByIdentity{K}
    key::K
end

hash(wrapped::ByIdentity, h::UInt) = objectid(wrapped.key) ⊻ h
isequal(a::ByIdentity, b::ByIdentity) = a.key === b.key

"A dictionary that compares keys with `===`."
struct IdDict{K,V} <: AbstractDict{K,V}
    entries::Dict{ByIdentity{K},V}

    IdDict{K,V}() where {K,V} = new{K,V}(Dict{ByIdentity{K},V}())
    IdDict{K,V}(d::IdDict{K,V}) where {K,V} = new{K,V}(copy(d.entries))
end

IdDict{K,V}(itr) where {K,V} = add_entries!(IdDict{K,V}(), itr)
IdDict{K,V}(entries::Pair...) where {K,V} = add_entries!(IdDict{K,V}(), entries)
IdDict{K,V}(entry::Pair) where {K,V} = push!(IdDict{K,V}(), entry)
IdDict() = IdDict{Any,Any}()
IdDict(entries::Pair...) = dictionary_of(IdDict, entries)
IdDict(itr) = dictionary_of(IdDict, itr)

length(d::IdDict) = length(d.entries)
get(d::IdDict, key, default) = get(d.entries, ByIdentity(key), default)
empty(::IdDict, ::Type{K}, ::Type{V}) where {K,V} = IdDict{K,V}()
copy(d::IdDict{K,V}) where {K,V} = IdDict{K,V}(d)

function filter!(f, d::IdDict{K,V}) where {K,V}
    filter!(entry -> f(Pair{K,V}(entry.first.key, entry.second)), d.entries)
    return d
end

function setindex!(d::IdDict{K}, value, key) where {K}
    d.entries[ByIdentity{K}(key::K)] = value
    return d
end

function delete!(d::IdDict, key)
    delete!(d.entries, ByIdentity(key))
    return d
end

function sizehint!(d::IdDict, n::Integer; shrink::Bool = true)
    sizehint!(d.entries, n; shrink)
    return d
end

function empty!(d::IdDict)
    empty!(d.entries)
    return d
end

function iterate(d::IdDict{K,V}, state...) where {K,V}
    next = iterate(d.entries, state...)
    return next === nothing ? nothing : (Pair{K,V}(next[1].first.key, next[1].second), next[2])
end
