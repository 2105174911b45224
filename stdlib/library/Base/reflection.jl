# Questions about types, functions and modules.

export typejoin, >:, fieldname, fieldtype, fieldtypes, fieldcount, hasfield
export isconcretetype, isabstracttype, isstructtype, isprimitivetype, ismutabletype, ismutable, isbitstype, isbits
export sizeof, nameof, parentmodule, fullname

"`A >: B` says whether `B` is a subtype of `A`."
@primitive (>:)(A, B) = B <: A

# Types have no real fields, so those that programs read are computed.
function getproperty(T::Type, name::Symbol)
    if T isa DataType
        name === :parameters && return SimpleVector(type_parameters(T))
        name === :types && return SimpleVector(T <: Tuple ? type_parameters(T) : fieldtypes(T))
        name === :instance && return issingletontype(T) ? only_instance(T) : throw(UndefRefError())
        name === :super && return supertype(T)
        name === :name && return typename(T)
    elseif T isa UnionAll
        name === :var && return type_parts(T)[1]
        name === :body && return type_parts(T)[2]
    elseif T isa Union
        name === :a && return listed_union_members(T)[1]
        name === :b && return Union{tuple_tail(listed_union_members(T))...}
    end
    throw(FieldError(typeof(T), name))
end

only_instance(T::DataType) = new_struct(T, map(only_instance, fieldtypes(T))...)

function getproperty(variable::TypeVar, name::Symbol)
    name === :name && return type_parts(variable)[1]
    name === :lb && return type_parts(variable)[2]
    name === :ub && return type_parts(variable)[3]
    throw(FieldError(TypeVar, name))
end

function getproperty(repeated::TypeofVararg, name::Symbol)
    name in (:T, :N) || throw(FieldError(TypeofVararg, name))
    return isdefined(repeated, name) ? type_parts(repeated)[name === :T ? 1 : 2] : throw(UndefRefError())
end

TypeVar(name::Symbol, upper = Any) = new_type_var(name, Union{}, upper)
TypeVar(name::Symbol, lower, upper) = new_type_var(name, lower, upper)
UnionAll(variable::TypeVar, body) = union_all(variable, body)

struct TypeName
    name::Symbol
    var"module"::Module
    wrapper::Type
end

show(io::IO, name::TypeName) = print(io, "typename(", name.wrapper, ')')

typejoin() = Union{}
typejoin(T::Type) = T
typejoin(A, B) = A isa TypeVar ? typejoin(A.ub, B) : B isa TypeVar ? typejoin(A, B.ub) : Any
typejoin(A, B, C, others...) = typejoin(typejoin(A, B), C, others...)

"The type `T` without those members of its union that are subtypes of `Unwanted`."
without_member(::Type{T}, ::Type{Unwanted}) where {T,Unwanted} = union_without(Unwanted, union_members(T)...)

union_without(::Type) = Union{}
function union_without(Unwanted::Type, member::Type, others::Type...)
    kept = union_without(Unwanted, others...)
    return member <: Unwanted ? kept : Union{member,kept}
end

"`fieldcount(T)` is the number of fields that an instance of `T` has."
fieldcount(T::Type) = nfields(fieldnames(T))

"`fieldname(T, i)` is the name of the `i`th field of `T`."
fieldname(T::Type, i::Integer) = get(() -> throw(ArgumentError("the type $T has no field $i")), fieldnames(T), i)

"`fieldtypes(T)` is a tuple of the declared types of the fields of `T`."
fieldtypes(T::Type) = ntuple(i -> fieldtype(T, i), fieldcount(T))

"`hasfield(T, name)` says whether `T` has a field of that name."
hasfield(T::Type, name::Symbol) = has_field_names(T) && name in fieldnames(T)

function has_field_names(T::Type)
    (isabstracttype(T) || T isa Union || T <: Tuple) && return false
    return !(T <: NamedTuple && type_parameters(T)[1] isa TypeVar)
end

"`isprimitivetype(T)` says whether `T` is plain bits without fields, as a built-in number or `Char` is."
isprimitivetype(T) = isbitstype(T) && fieldcount(T) == 0 && sizeof(T) > 0

"`isstructtype(T)` says whether `T` is declared as a struct."
isstructtype(T) = T isa Union{DataType,UnionAll} && !isabstracttype(T) && !isprimitivetype(T)

"`ismutable(x)` says whether the type of `x` is mutable."
ismutable(x) = ismutabletype(typeof(x))

"`isbits(x)` says whether `x` is immutable and refers to no other value."
isbits(x) = isbitstype(typeof(x))

"""
`sizeof(x)` is the number of bytes in a value, or in an instance of a type.

Example:

    sizeof("é")  # => 2
"""
sizeof(x) = type_size(typeof(x))
sizeof(T::Type) = type_size(T)

"""
`nameof(x)` is the name of a type, a function or a module, as a `Symbol`.

Example:

    nameof(sum)  # => :sum
"""
nameof(T::Union{DataType,UnionAll}) = type_name(T)
nameof(f::Function) = is_closure(f) ? closure_name(function_name(f)) : function_name(f)
nameof(m::Module) = module_name(m)

# The type `#g#f##0` is of the local function `g`. The types `#f##1#f##2` and `#1#2` are of the anonymous `#f##1` and `#1`.
function closure_name(type_name::Symbol)
    parts = split(String(type_name), '#')
    is_anonymous = all(isdigit, parts[2]) || isempty(parts[3])
    return Symbol(is_anonymous ? join(parts[1:cld(end, 2)], '#') : parts[2])
end

"`parentmodule(x)` is the module in which a type, a function or a module was defined."
parentmodule(T::Union{DataType,UnionAll}) = type_module(T)
parentmodule(f::Function) = type_module(typeof(f))
parentmodule(m::Module) = module_parent(m)

"`fullname(m)` is a tuple of the names of the modules that lead to `m`, outermost first."
fullname(m::Module) = module_parent(m) === m ? (nameof(m),) : (fullname(module_parent(m))..., nameof(m))
