# The library's exceptions, and their messages.

export CompositeException, InvalidStateException
export error, showerror, ErrorException, ArgumentError, AssertionError, BoundsError, DimensionMismatch, DivideError
export DomainError, EOFError, FieldError, InexactError, InterruptException, MethodError, OutOfMemoryError
export OverflowError, StackOverflowError, StringIndexError, TypeError, UndefKeywordError, UndefRefError, UndefVarError

"""
`error(parts...)` throws an `ErrorException` whose message is `string(parts...)`.

Example:

    try error("code ", 7) catch e e.msg end  # => "code 7"
"""
error(parts...) = throw(ErrorException(string(parts...)))

"`showerror(io, e)` writes the message of an exception. Add a method to give an exception type its own."
showerror(io::IO, e) = show(io, e)

"The exception that `error` throws."
struct ErrorException <: Exception
    msg::AbstractString
end

showerror(io::IO, e::ErrorException) = print(io, e.msg)

"An argument is not of the kind that the function needs."
struct ArgumentError <: Exception
    msg::AbstractString
end

"A condition of `@assert` is false."
struct AssertionError <: Exception
    msg::AbstractString
end

AssertionError() = AssertionError("")

"The sizes of arrays don't fit together."
struct DimensionMismatch <: Exception
    msg::AbstractString
end

DimensionMismatch() = DimensionMismatch("")

"A result is too large for its type."
struct OverflowError <: Exception
    msg::AbstractString
end

"Source text is not valid syntax."
struct ParseError <: Exception
    msg::AbstractString
end

"Code is valid syntax, but has no meaning."
struct LoweringError <: Exception
    msg::AbstractString
end

"An overlay broke a rule of its interface."
struct OverlayError <: Exception
    msg::AbstractString
end

"An overlay made IR that is not well formed."
struct InvalidIRError <: Exception
    msg::AbstractString
end

"Reading or writing a stream failed. The `code` says why, as `Base.UV_ENOENT` does, or is 0."
struct IOError <: Exception
    msg::AbstractString
    code::Int

    # The kernels may leave the code out too.
    IOError(msg::AbstractString) = new(msg)
    IOError(msg::AbstractString, code::Integer) = new(msg, code)
end

const UV_ENOENT = -2
const UV_EACCES = -13
const UV_EEXIST = -17
const UV_ENOTDIR = -20
const UV_EISDIR = -21
const UV_EPIPE = -32
const UV_ENOTEMPTY = -39

const MessageError = Union{
    ArgumentError,AssertionError,DimensionMismatch,OverflowError,IOError,MissingException,
    ParseError,LoweringError,OverlayError,InvalidIRError,
}

showerror(io::IO, e::MessageError) = print(io, nameof(typeof(e)), ": ", e.msg)

"The index `i` lies outside the collection `a`."
struct BoundsError <: Exception
    a::Any
    i::Any
    BoundsError() = new()
    BoundsError(a) = new(a)
    BoundsError(a, i) = new(a, i)
end

function showerror(io::IO, e::BoundsError)
    print(io, "BoundsError")
    isdefined(e, :a) && print(io, ": attempt to access ", summary(e.a))
    isdefined(e, :i) || return
    indices = e.i isa Tuple ? e.i : (e.i,)
    print(io, " at index [", join((index_text(index) for index in indices), ", "), ']')
end

# What is wrong with a mask is its size.
index_text(index) = index isa Colon ? ":" : index isa AbstractArray{Bool} ? summary(index) : repr(index)

"An index points into the middle of a character."
struct StringIndexError <: Exception
    string::AbstractString
    index::Int
end

function showerror(io::IO, e::StringIndexError)
    s = e.string
    nearby = ["[$i]=>$(repr(s[i]))" for i in (thisind(s, e.index), nextind(s, e.index)) if i <= ncodeunits(s)]
    print(io, "StringIndexError: invalid index [", e.index, "], valid nearby ", length(nearby) == 1 ? "index " : "indices ",
        join(nearby, ", "))
end

"A malformed character has no code point."
struct InvalidCharError <: Exception
    char::Char
end

"No character has this code point."
struct CodePointError <: Exception
    code::Integer
end

"An integer was divided by zero, or its quotient doesn't fit."
struct DivideError <: Exception end

showerror(io::IO, ::DivideError) = print(io, "DivideError: integer division error")

"A function has no result for the value `val`."
struct DomainError <: Exception
    val::Any
    msg::AbstractString
end

DomainError(val) = DomainError(val, "")

showerror(io::IO, e::DomainError) = print(io, "DomainError with ", e.val, ":\n", e.msg)

"A conversion would change a number. It failed in the call `func(args...)`."
struct InexactError <: Exception
    func::Symbol
    args::Any
    InexactError(func::Symbol, args...) = new(func, args)
end

function showerror(io::IO, e::InexactError)
    args = length(e.args) > 1 && e.args[1] isa DataType && nameof(e.args[1]) === e.func ? tuple_tail(e.args) : e.args
    print(io, "InexactError: ", e.func, '(', join(map(repr, args), ", "), ')')
end

"The function `f` has no method for the arguments `args`, or no most specific one."
struct MethodError <: Exception
    f::Any
    args::Any
end

argument_type(x) = x isa Type ? Type{x} : typeof(x)

function showerror(io::IO, e::MethodError)
    print(io, "MethodError: ")
    if e.f === convert && length(e.args) == 2
        print(io, "Cannot `convert` an object of type ", argument_type(e.args[2]), " to an object of type ", e.args[1])
    elseif e.f === kwcall && length(e.args) >= 2 && e.args[1] isa NamedTuple
        print(io, "no method matching ", call_text(e.args[2], e.args[3:end], e.args[1]))
    elseif is_ambiguous_call(e.f, e.args...)
        print(io, call_text(e.f, e.args, (;)), " is ambiguous")
    elseif !(e.f isa Union{Function,Type}) && isempty(method_facts(e.f))
        print(io, "objects of type ", typeof(e.f), " are not callable")
    else
        print(io, "no method matching ", call_text(e.f, e.args, (;)))
    end
    Experimental.show_error_hints(io, e, Any[argument_type(x) for x in e.args], ())
end

function call_text(f, args, keywords::NamedTuple)
    callee = f isa Union{Function,Type} ? string(f) : "(::$(typeof(f)))"
    named = isempty(keywords) ? "" : "; " * join(("$name::$(argument_type(x))" for (name, x) in pairs(keywords)), ", ")
    return string(callee, '(', join(("::$(argument_type(x))" for x in args), ", "), named, ')')
end

"The value `got` is not of the type `expected`."
struct TypeError <: Exception
    func::Symbol
    context::Any
    expected::Any
    got::Any
end

TypeError(func::Union{Symbol,AbstractString}, expected, got) = TypeError(Symbol(func), "", expected, got)

function showerror(io::IO, e::TypeError)
    if e.expected === Bool && e.func !== :typeassert
        return print(io, "TypeError: non-boolean (", typeof(e.got), ") used in boolean context")
    end
    print(io, "TypeError: in ", e.func, e.context == "" ? "" : ", in $(e.context)", ", expected ", e.expected, ", got ")
    e.got isa Type ? print(io, argument_type(e.got)) : print(io, "a value of type ", typeof(e.got))
end

"A struct has no field of this name."
struct FieldError <: Exception
    type::Any
    field::Symbol
end

function showerror(io::IO, e::FieldError)
    print(io, "FieldError: type ", nameof(e.type), " has no field `", e.field, '`')
    names = e.type <: HostValue ? host_field_names(e.type) : fieldnames(e.type)
    isempty(names) || print(io, ", available fields: ", join(("`$name`" for name in names), ", "))
end

"A variable was read that has no value."
struct UndefVarError <: Exception
    var::Symbol
    scope::Any
end

UndefVarError(var::Symbol) = UndefVarError(var, nothing)

function showerror(io::IO, e::UndefVarError)
    print(io, "UndefVarError: `", e.var, "` not defined")
    e.scope isa Module && print(io, " in `", e.scope, '`')
    e.scope isa Symbol && print(io, " in ", e.scope, " scope")
    reason = e.scope isa Module ? absence(e.var, e.scope) : nothing
    reason === nothing || print(io, ", as ", reason)
end

"A field or an element was read before it was assigned."
struct UndefRefError <: Exception end

showerror(io::IO, ::UndefRefError) = print(io, "UndefRefError: access to undefined reference")

"A call left out a keyword that has no default."
struct UndefKeywordError <: Exception
    var::Symbol
end

showerror(io::IO, e::UndefKeywordError) = print(io, "UndefKeywordError: keyword argument `", e.var, "` not assigned")

"A stream has no more data."
struct EOFError <: Exception end

showerror(io::IO, ::EOFError) = print(io, "EOFError: read end of file")

"Calls were nested too deep."
struct StackOverflowError <: Exception end

showerror(io::IO, ::StackOverflowError) = print(io, "StackOverflowError: calls are nested too deep")

"There is not enough memory for a value."
struct OutOfMemoryError <: Exception end

showerror(io::IO, ::OutOfMemoryError) = print(io, "OutOfMemoryError: there is not enough memory")

"The user has interrupted the program."
struct InterruptException <: Exception end

"Something is in a `state` in which it can't do what was asked."
struct InvalidStateException <: Exception
    msg::String
    state::Symbol
end

showerror(io::IO, e::InvalidStateException) = print(io, "InvalidStateException: ", e.msg)

"Several `exceptions` as one."
struct CompositeException <: Exception
    exceptions::Array{Any,1}
end

CompositeException() = CompositeException(Any[])
push!(e::CompositeException, exception) = push!(e.exceptions, exception)
length(e::CompositeException) = length(e.exceptions)
isempty(e::CompositeException) = isempty(e.exceptions)
pushfirst!(e::CompositeException, exception) = pushfirst!(e.exceptions, exception)
iterate(e::CompositeException, state...) = iterate(e.exceptions, state...)

function showerror(io::IO, e::CompositeException)
    isempty(e) && return print(io, "CompositeException()\n")
    showerror(io, e.exceptions[1])
    others = length(e) - 1
    others == 0 || print(io, "\n\n...and ", others, " more exception", others == 1 ? "" : "s", ".\n")
end
