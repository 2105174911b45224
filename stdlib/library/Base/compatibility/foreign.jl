# Calls into C and pointers. Their names exist so that code which mentions them loads, and each use throws.

export ccall, @ccall, @cfunction, Ptr, VecElement

no_foreign_calls(name) = error("calls into C are not part of Fourtrack, so $(repr(name)) cannot be called; the host can register a Rust function")
no_pointers() = error("pointers and raw memory are not part of Fourtrack")

"""
    ccall(name, ...)

Throws when it is reached, but for three functions of Julia's own runtime that need no C here.
No code is being precompiled, memory is best taken in pages of 4 KiB, and an array can forget an element.
"""
function ccall(name, parts...)
    name === :jl_generating_output && return Cint(0)
    name === :jl_getpagesize && return Clong(4096)
    name === :jl_arrayunset && return (_unsetindex!(parts[3], parts[4] + 1); nothing)
    return no_foreign_calls(name)
end

"`@ccall name(args...)::T` is `ccall`, and throws when it is reached."
macro ccall(parts...)
    name = last(parts)
    while isexpr(name, (:(::), :call))
        name = name.args[1]
    end
    return :(ccall($(QuoteNode(name))))
end

"`@cfunction` throws when it is reached."
macro cfunction(parts...)
    return :(no_pointers())
end

"`Ptr{T}` may stand in a signature or a field's type. No value has this type."
struct Ptr{T}
    address::UInt
    Ptr{T}(parts...) where {T} = no_pointers()
end

unsafe_convert(::Type{T}, x) where {T} = x isa T ? x : no_pointers()
cconvert(::Type{T}, x) where {T} = T <: Ptr ? no_pointers() : convert(T, x)

"`VecElement(x)` wraps a lane of a SIMD vector. A tuple of them is an ordinary tuple here."
struct VecElement{T}
    value::T
end

convert(::Type{V}, x) where {V<:VecElement} = x isa V ? x : V(x isa VecElement ? x.value : x)

"`Base.generating_output()` is `false`, since nothing is ever precompiled."
generating_output(incremental::Union{Bool,Nothing} = nothing) = false
