# The host's plain types, whose values are ordinary immutable structs.

"The supertype of the host's plain structs."
abstract type HostStruct end

"A plain struct of the host whose arithmetic works on each field."
abstract type FieldwiseHostStruct <: HostStruct end

"The supertype of the host's plain enums."
abstract type HostEnum <: Enum{Int64} end

# The host adds a method for each property that it computes.
@inline host_field(x::Union{HostStruct,HostEnum}, ::Val{name}) where {name} = getfield(x, name)

@inline getproperty(x::Union{HostStruct,HostEnum}, name::Symbol) = read_field(x, Val{name}())
propertynames(x::Union{HostStruct,HostEnum}) = host_property_names(x)

function setproperty!(x::T, name::Symbol, value) where {T<:HostStruct}
    name in propertynames(x) || throw(FieldError(T, name))
    fields = join((field === name ? string(field) : "old.$field" for field in fieldnames(T)), ", ")
    example = hasfield(T, name) ? ", such as `$T($fields)`" : ""
    error("a ", T, " is immutable, so its `", name, "` cannot be assigned; assign a whole new ", T, example)
end

@inline fields_of(x::HostStruct) = ntuple(i -> getfield(x, i), Val(nfields(x)))

==(a::T, b::T) where {T<:HostStruct} = fields_of(a) == fields_of(b)
isequal(a::T, b::T) where {T<:HostStruct} = isequal(fields_of(a), fields_of(b))
hash(x::HostStruct, h::UInt) = hash(fields_of(x), h)
copy(x::Union{HostStruct,HostEnum}) = x
broadcastable(x::HostStruct) = Scalar(x)

host_text(x::HostStruct) = string(typeof(x), '(', join(map(repr, fields_of(x)), ", "), ')')
host_text(x::HostEnum) = string(typeof(x), '.', Symbol(x))
show(io::IO, x::HostStruct) = print(io, host_text(x))
show(io::IO, x::HostEnum) = print(io, host_text(x))

function (::Type{E})(number::Integer) where {E<:HostEnum}
    index = findfirst(x -> Int64(x) == number, instances(E))
    return index === nothing ? throw(invalid_enum(E, number)) : instances(E)[index]
end

# A number is first rounded to the type of a float field, as it would be for a function of the host.
@inline scaled(op, field, k::Real) = op(field, k)
@inline scaled(op, field::Number, k::Real) = convert(typeof(field), op(field, k))
@inline scaled(op, field::AbstractFloat, k::Real) = op(field, convert(typeof(field), k))

@inline +(a::T, b::T) where {T<:FieldwiseHostStruct} = new_struct(T, map(+, fields_of(a), fields_of(b))...)
@inline -(a::T, b::T) where {T<:FieldwiseHostStruct} = new_struct(T, map(-, fields_of(a), fields_of(b))...)
@inline -(a::T) where {T<:FieldwiseHostStruct} = new_struct(T, map(-, fields_of(a))...)
@inline *(a::T, k::Real) where {T<:FieldwiseHostStruct} = new_struct(T, map(x -> scaled(*, x, k), fields_of(a))...)
@inline *(k::Real, a::FieldwiseHostStruct) = a * k
@inline /(a::T, k::Real) where {T<:FieldwiseHostStruct} = new_struct(T, map(x -> scaled(/, x, k), fields_of(a))...)
zero(::Type{T}) where {T<:FieldwiseHostStruct} = new_struct(T, map(zero, fieldtypes(T))...)
zero(a::FieldwiseHostStruct) = zero(typeof(a))
