# The states of hash functions and of HMACs, which take their data a part at a time.

export update!, digest!, HMAC_CTX

const Bytes = Union{AbstractVector{UInt8},Tuple{Vararg{UInt8}}}
const Data = Union{Bytes,AbstractString,IO}
const READ_SIZE = 65536

"The supertype of the contexts of hash functions."
abstract type SHA_CTX end

mutable struct Context{name} <: SHA_CTX
    const state::Handle
    bytecount::UInt64
    used::Bool
end

Context{name}() where {name} = Context{name}(sha_start(name), 0, false)

Base.copy(context::Context) = typeof(context)(sha_copy(context.state), context.bytecount, context.used)
Base.deepcopy_internal(context::Context, ::IdDict) = copy(context)

function Base.show(io::IO, ::Context{name}) where {name}
    family, sizes... = split(String(name), '_')
    return print(io, uppercase(family), isempty(sizes) ? "" : " $(join(sizes, '/'))-bit", " hash state")
end

"`SHA.digestlen(T)` is the number of bytes in a digest that a type of context gives."
digestlen(T::Type{<:Context}) = length(digest!(T()))

"`SHA.blocklen(T)` is the number of bytes that a type of context works on at a time."
function blocklen(T::Type{Context{name}}) where {name}
    startswith(String(name), "sha3") && return UInt64(200 - 2digestlen(T))
    return UInt64(name in (:sha1, :sha2_224, :sha2_256) ? 64 : 128)
end

"`update!(context, bytes, [count])` adds bytes, or the first so many, to what a context hashes."
update!(context::Context, bytes::Bytes) = absorb!(context, bytes isa Vector{UInt8} ? bytes : UInt8[b for b in bytes])
update!(context::Context, bytes::Base.CodeUnits{UInt8}) = absorb!(context, String(bytes))
update!(context::Context, bytes::Bytes, count::Integer) = update!(context, bytes[begin:begin+count-1])

function absorb!(context::Context, data::Union{String,Vector{UInt8}})
    context.used && error("Cannot update CTX after `digest!` has been called on it")
    sha_update!(context.state, data)
    return context.bytecount += sizeof(data)
end

"`digest!(context)` is the digest, as bytes, of all that a context was given. It then takes no more."
function digest!(context::Context)
    context.used = true
    return Vector{UInt8}(sha_digest(context.state))
end

"`HMAC_CTX(context, key)` is a context for the HMAC with a key, and with the hash function of a new `context`."
struct HMAC_CTX{C<:SHA_CTX}
    context::C
    outer_key::Vector{UInt8}

    function HMAC_CTX(context::C, key::Bytes, blocksize::Integer = blocklen(C)) where {C<:SHA_CTX}
        short = length(key) > blocksize ? digest_of(C(), key) : key
        padded = copyto!(zeros(UInt8, blocksize), short)
        update!(context, map(byte -> xor(byte, 0x36), padded))
        return new{C}(context, map(byte -> xor(byte, 0x5c), padded))
    end
end

update!(hmac::HMAC_CTX, bytes::Bytes, count::Integer...) = update!(hmac.context, bytes, count...)
digest!(hmac::HMAC_CTX{C}) where {C} = digest_of(C(), vcat(hmac.outer_key, digest!(hmac.context)))

digest_of(context::Union{Context,HMAC_CTX}, bytes::Bytes) = (update!(context, bytes); digest!(context))
digest_of(context::Union{Context,HMAC_CTX}, text::AbstractString) = digest_of(context, codeunits(String(text)))
function digest_of(context::Union{Context,HMAC_CTX}, io::IO)
    while !eof(io)
        update!(context, read(io, READ_SIZE))
    end
    return digest!(context)
end
