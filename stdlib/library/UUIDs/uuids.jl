# Making universally unique identifiers, as RFC 9562 describes them.

import Base: UUID
import Random, SHA

export UUID, uuid1, uuid4, uuid5, uuid7, uuid_version

"The namespace of domain names, for `uuid5`."
const namespace_dns = UUID("6ba7b810-9dad-11d1-80b4-00c04fd430c8")

"The namespace of URLs, for `uuid5`."
const namespace_url = UUID("6ba7b811-9dad-11d1-80b4-00c04fd430c8")

"The namespace of ISO object identifiers, for `uuid5`."
const namespace_oid = UUID("6ba7b812-9dad-11d1-80b4-00c04fd430c8")

"The namespace of X.500 names, for `uuid5`."
const namespace_x500 = UUID("6ba7b814-9dad-11d1-80b4-00c04fd430c8")

# Version 1 counts steps of 100 nanoseconds from the start of the Gregorian calendar.
const STEPS_BEFORE_1970 = 122_192_928_000_000_000

"`uuid_version(id)` is the version of a `UUID`, which says how it was made."
uuid_version(id::UUID) = Int((id.value >> 76) & 0xf)

function with_version(bits::UInt128, version::Int)
    kept = bits & ~(UInt128(0xf) << 76 | UInt128(0b11) << 62)
    return UUID(kept | UInt128(version) << 76 | UInt128(0b10) << 62)
end

"`uuid1([rng])` is a `UUID` of the time and a random node."
function uuid1(rng::Random.AbstractRNG = Random.RandomDevice())
    steps = UInt128(round(Int, time() * 1e7) + STEPS_BEFORE_1970)
    stamp = (steps & 0xffffffff) << 32 | (steps >> 32 & 0xffff) << 16 | steps >> 48
    # The multicast bit says that the node is no network card.
    return with_version(stamp << 64 | rand(rng, UInt64) | 0x010000000000, 1)
end

"`uuid4([rng])` is a random `UUID`."
uuid4(rng::Random.AbstractRNG = Random.RandomDevice()) = with_version(rand(rng, UInt128), 4)

"`uuid5(namespace, name)` is the `UUID` that a name has in a namespace, which is a `UUID` too."
function uuid5(namespace::UUID, name::AbstractString)
    bytes = UInt8[(namespace.value >> shift) % UInt8 for shift in 120:-8:0]
    digest = SHA.sha1(append!(bytes, codeunits(String(name))))
    return with_version(foldl((bits, byte) -> bits << 8 | byte, digest[1:16]; init = UInt128(0)), 5)
end

"`uuid7([rng])` is a random `UUID` that starts with the time, so that those of later milliseconds sort later."
uuid7(rng::Random.AbstractRNG = Random.RandomDevice()) =
    with_version(floor(UInt128, time() * 1e3) << 80 | rand(rng, UInt128) >> 48, 7)
