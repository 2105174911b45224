# `show` writes a value much as source code would spell it.

export show

"""
`show([io,] x)` writes a value as code would spell it. Add a method `show(io::IO, x::T)` to change how `T` prints.

Example:

    show("quoted")  # prints "quoted"
"""
show(x) = show(stdout, x)
show(io::IO, x) = show_default(io, x)

"Shows an element of a container whose element type, `implied`, the reader already knows."
function show_element(io::IO, x, implied::Type)
    # A union with `Missing` or `Nothing` implies its other member.
    is_sole_member = x isa Number && implied isa Union && without_member(implied, Absent) === typeof(x)
    return is_sole_member ? show_element(io, x, typeof(x)) : show(io, x)
end
show_element(io::IO, x::Bool, ::Type{Bool}) = print(io, x ? '1' : '0')
function show_element(io::IO, x::Float32, ::Type{Float32})
    return print(io, isfinite(x) ? replace(repr(x; context = io), "f0" => "") : x)
end

is_compact(io::IO) = io isa IOContext && get(io, :compact, false) === true

function show_default(io::IO, x)
    show(io, typeof(x))
    print(io, '(')
    # Only a mutable struct can lead back to itself.
    ismutable(x) && show_circular(io, x) && return print(io, ')')
    for i in 1:nfields(x)
        i > 1 && print(io, ", ")
        isdefined(x, i) ? show_field(io, x, getfield(x, i)) : print(io, "#undef")
    end
    print(io, ')')
end

show_field(io::IO, owner, field) = show(isbits(field) || field isa String ? io : showing(io, owner), field)

"The stream for showing the parts of `x`, which remembers that they are inside it."
showing(io::IO, x) = IOContext(bare_stream(io), StreamProperty(:SHOWN_SET, x, stream_properties(io)))

"How many levels further out `x` is already being shown, or 0."
function enclosing_depth(io::IO, x)
    property, depth = stream_properties(io), 0
    while property !== nothing
        if property.key === :SHOWN_SET
            depth += 1
            property.value === x && return depth
        end
        property = property.older
    end
    return 0
end

show(io::IO, ::Nothing) = print(io, "nothing")
show(io::IO, n::Union{Bool,BitSigned}) = print(io, n)
show(io::IO, n::BitUnsigned) = print(io, "0x", integer_text(n, 16, 2 * type_size(typeof(n))))
show(io::IO, x::Float64) = print(io, float_text(x, is_compact(io)))
function show(io::IO, x::Float32)
    text = float_text(x, is_compact(io))
    is_compact(io) && return print(io, replace(text, 'e' => 'f'))
    print(io, !isfinite(x) ? text * "32" : 'e' in text ? replace(text, 'e' => 'f') : text * "f0")
end

show(io::IO, T::Union{Type,TypeVar,TypeofVararg}) = print(io, type_text(io, T))

# The variables that are `bound` around a type are shown without their bounds.
type_text(io::IO, T, bound = ()) = type_text_from(T, get(io, :module, Main), get(io, :compact, nothing), bound...)

function show(io::IO, m::Module)
    module_parent(m) === m || print(io, module_parent(m), '.')
    show_name(io, module_name(m))
end

# A function that was declared with a name has the type `typeof(name)`. Closures and callable structs have their own.
is_named_function(f::Function) = startswith(type_text(typeof(f)), "typeof(")

is_closure(f::Function) = startswith(String(function_name(f)), '#') && !is_named_function(f)

function show(io::IO, f::Function)
    is_compact(io) && (is_named_function(f) || is_closure(f)) && return print(io, nameof(f))
    is_named_function(f) ? print(io, chop(type_text(io, typeof(f)); head = 7)) : show_default(io, f)
end

print(io::IO, f::Function) = is_named_function(f) || is_closure(f) ? print(io, nameof(f)) : show(io, f)

function show(io::IO, ::PlainText, f::Function)
    (is_compact(io) || !(is_named_function(f) || is_closure(f))) && return show(io, f)
    name, count = String(nameof(f)), length(methods(f))
    is_local = is_closure(f) && !startswith(name, '#')
    is_local ? print(io, "(::", type_wrapper(typeof(f)), ')') : print(io, name)
    kind = startswith(name, '@') ? "macro" : "generic function"
    print(io, " (", kind, " with ", count, count == 1 ? " method)" : " methods)")
end

function show(io::IO, ::PlainText, T::DataType)
    show(io, T)
    if T <: Function && !is_compact(io) && startswith(type_text(T), "typeof(")
        return print(io, " (singleton type of function ", nameof(T.instance), ", subtype of Function)")
    end
    (is_compact(io) || isempty(type_parameters(T)) || !is_shown_by_alias(T)) && return
    print(io, " (alias for ", nameof(T), '{', join(map(repr, type_parameters(T)), ", "), "})")
end

# The alias of a tuple or a named tuple is syntax, and needs no explanation.
is_shown_by_alias(T::DataType) =
    !(T <: Union{Tuple,NamedTuple,Pairs}) && last(split(first(split(type_text(T), '{')), '.')) != String(nameof(T))
