# A dictionary that is a linked list.

"""
    Base.ImmutableDict(pairs...)
    Base.ImmutableDict(dict, pairs...)

A dictionary that shares the entries of an older one. The newest entry for a key hides the others.
A look-up takes linear time.
"""
struct ImmutableDict{K,V} <: AbstractDict{K,V}
    parent::ImmutableDict{K,V}
    key::K
    value::V
    ImmutableDict{K,V}() where {K,V} = new()
    ImmutableDict{K,V}(key, value) where {K,V} = new(new(), key, value)
    ImmutableDict{K,V}(parent::ImmutableDict, key, value) where {K,V} = new(parent, key, value)
end

ImmutableDict(entry::Pair{K,V}, others::Pair...) where {K,V} = ImmutableDict(ImmutableDict{K,V}(), entry, others...)
function ImmutableDict(older::ImmutableDict{K,V}, entries::Pair...) where {K,V}
    return foldl((dict, (key, value)) -> ImmutableDict{K,V}(dict, key, value), entries; init = older)
end

iterate(dict::ImmutableDict{K,V}, link = dict) where {K,V} =
    isdefined(link, :parent) ? (Pair{K,V}(link.key, link.value), link.parent) : nothing

length(dict::ImmutableDict) = count(Returns(true), dict)
empty(::ImmutableDict, ::Type{K}, ::Type{V}) where {K,V} = ImmutableDict{K,V}()

# This finds hidden entries too, as iteration does.
in(entry::Pair, dict::ImmutableDict, matches = ==) =
    any(((key, value),) -> isequal(key, entry.first) && matches(entry.second, value), dict)

function get(dict::ImmutableDict, key, default)
    while isdefined(dict, :parent)
        isequal(dict.key, key) && return dict.value
        dict = dict.parent
    end
    return default
end
