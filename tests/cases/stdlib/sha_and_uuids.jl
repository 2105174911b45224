# Digests of strings, bytes and streams, and identifiers.
# tiers: auto
using SHA, UUIDs, Random

for digest in (sha1, sha224, sha256, sha384, sha512, sha2_512_224, sha2_512_256, sha3_224, sha3_256, sha3_384, sha3_512)
    println(bytes2hex(digest("abc")))
end
for hmac in (hmac_sha1, hmac_sha224, hmac_sha256, hmac_sha384, hmac_sha512, hmac_sha3_224, hmac_sha3_512)
    println(bytes2hex(hmac(UInt8[1, 2], "abc")[1:8]), " ", bytes2hex(hmac(fill(0x61, 200), b"abc")[1:8]))
end
long = "é"^70_000
println(sha256(IOBuffer(long)) == sha256(long) == sha256(Vector{UInt8}(long)), " ", sha1((0x61,)) == sha1(SubString("ba", 2)))

context = SHA256_CTX()
update!(context, b"a")
fork = copy(context)
update!(context, b"bc")
update!(fork, UInt8[0x62, 0x63], 1)
println(context, " ", digest!(context) == sha256("abc"), " ", digest!(fork) == sha256("ab"))
try
    update!(context, b"d")
catch error
    println(error.msg)
end

id = UUID("550E8400-e29b-41d4-a716-446655440000")
println(id, " ", repr(id), " ", repr(UInt128(id)), " ", convert(NTuple{4,UInt32}, id), " ", UUID((UInt64(1), UInt64(2))))
println(uuid5(id, "julia"), " ", tryparse(UUID, "550e8400-e29b-41d4-a716-44665544000g"), " ", UUID(1) < id)
println(map(uuid_version, (uuid1(), uuid4(), uuid7())), " ", uuid4() != uuid4(), " ", uuid4(Xoshiro(1)) == uuid4(Xoshiro(1)))
