# The dictionary that a JSON object becomes.

"""
`JSON.Object(key => value...)` is a dictionary that keeps its keys in order. They can also be given as symbols, and
read and set as properties: `object.name` is `object["name"]`.
"""
struct Object{K,V} <: AbstractDict{K,V}
    entries::Dict{K,V}

    Object{K,V}() where {K,V} = new{K,V}(Dict{K,V}())
    Object{K,V}(pairs...) where {K,V} = new{K,V}(Dict{K,V}(pairs...))
end

Object() = Object{String,Any}()
Object(pairs...) = (table = Dict(pairs...); Object{keytype(table),valtype(table)}(table))

entries(object::Object) = getfield(object, :entries)

stored_key(::Object, key) = key
stored_key(::Object{String}, key::Symbol) = String(key)
stored_key(::Object{Symbol}, key::AbstractString) = Symbol(key)

Base.length(object::Object) = length(entries(object))
Base.iterate(object::Object) = iterate(entries(object))
Base.iterate(object::Object, state) = iterate(entries(object), state)
Base.haskey(object::Object, key) = haskey(entries(object), stored_key(object, key))
Base.getindex(object::Object, key) = entries(object)[stored_key(object, key)]
Base.get(object::Object, key, default) = get(entries(object), stored_key(object, key), default)
Base.get(default::Base.Callable, object::Object, key) = get(default, entries(object), stored_key(object, key))
Base.setindex!(object::Object, value, key) = (entries(object)[stored_key(object, key)] = value; object)
Base.delete!(object::Object, key) = (delete!(entries(object), stored_key(object, key)); object)
Base.pop!(object::Object, key, default...) = pop!(entries(object), stored_key(object, key), default...)
Base.empty!(object::Object) = (empty!(entries(object)); object)
Base.empty(::Object, ::Type{K}, ::Type{V}) where {K,V} = Object{K,V}()
Base.copy(object::Object) = typeof(object)(entries(object))

Base.getproperty(object::Object, name::Symbol) = object[name]
Base.setproperty!(object::Object, name::Symbol, value) = (object[name] = value)
Base.propertynames(object::Object, ::Bool = false) = Symbol[Symbol(key) for key in keys(object)]
