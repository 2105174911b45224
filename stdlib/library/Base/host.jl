# What a Rust program that embeds the engine hands to scripts: its errors, functions and iterators.
# Its types and its memory are in the folder `host`.

export HostError, ConversionError

"A function of the host failed. The host gets its own error back if nothing catches this."
struct HostError <: Exception
    msg::String
    error::Handle
end

"A value doesn't fit the Rust type that the host asked for."
struct ConversionError <: Exception
    msg::String
end

showerror(io::IO, e::Union{HostError,ConversionError}) = print(io, nameof(typeof(e)), ": ", e.msg)

"A function of the host that has the name of the library's function of type `F`. It leaves other calls to that one."
abstract type Hiding{F} <: Function end

@inline (::Hiding{F})(args...; keywords...) where {F} = new_struct(F)(args...; keywords...)

host_keywords(entries) = (; (Symbol(name) => value for (name, value) in pairs(entries))...)

"An iterator of the host. It can be gone through only once."
struct HostIterator{T}
    source::Handle
end

# The host supplies these two. After the last item, `host_next` gives the handle itself.
function host_next end
function host_is_done end

@inline function iterate(items::HostIterator{T}, state = nothing) where {T}
    item = host_next(items.source)
    return item === items.source ? nothing : (item::T, nothing)
end

isdone(items::HostIterator, state...) = host_is_done(items.source)::Bool
eltype(::Type{HostIterator{T}}) where {T} = T
IteratorSize(::Type{<:HostIterator}) = SizeUnknown()
show(io::IO, items::HostIterator) = print(io, "HostIterator{", eltype(items), "}()")
