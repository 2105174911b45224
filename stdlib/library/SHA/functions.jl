# The names of each hash function: its context, its digest and its HMAC.

export SHA1_CTX, sha1, hmac_sha1

"`SHA1_CTX()` is a context for SHA-1."
const SHA1_CTX = Context{:sha1}
"`sha1(data)` is the SHA-1 digest of a string, bytes or a stream."
sha1(data::Data) = digest_of(SHA1_CTX(), data)
"`hmac_sha1(key, data)` is the HMAC with SHA-1."
hmac_sha1(key::Bytes, data::Data) = digest_of(HMAC_CTX(SHA1_CTX(), key), data)

export SHA2_224_CTX, sha2_224, hmac_sha2_224, SHA224_CTX, sha224, hmac_sha224

"`SHA2_224_CTX()` is a context for SHA-224."
const SHA2_224_CTX = Context{:sha2_224}
"`sha224(data)` is the SHA-224 digest of a string, bytes or a stream."
sha224(data::Data) = digest_of(SHA2_224_CTX(), data)
"`hmac_sha224(key, data)` is the HMAC with SHA-224."
hmac_sha224(key::Bytes, data::Data) = digest_of(HMAC_CTX(SHA2_224_CTX(), key), data)
"The same as `SHA2_224_CTX`."
const SHA224_CTX = SHA2_224_CTX
"The same as `sha224`."
const sha2_224 = sha224
"The same as `hmac_sha224`."
const hmac_sha2_224 = hmac_sha224

export SHA2_256_CTX, sha2_256, hmac_sha2_256, SHA256_CTX, sha256, hmac_sha256

"`SHA2_256_CTX()` is a context for SHA-256."
const SHA2_256_CTX = Context{:sha2_256}
"`sha256(data)` is the SHA-256 digest of a string, bytes or a stream."
sha256(data::Data) = digest_of(SHA2_256_CTX(), data)
"`hmac_sha256(key, data)` is the HMAC with SHA-256."
hmac_sha256(key::Bytes, data::Data) = digest_of(HMAC_CTX(SHA2_256_CTX(), key), data)
"The same as `SHA2_256_CTX`."
const SHA256_CTX = SHA2_256_CTX
"The same as `sha256`."
const sha2_256 = sha256
"The same as `hmac_sha256`."
const hmac_sha2_256 = hmac_sha256

export SHA2_384_CTX, sha2_384, hmac_sha2_384, SHA384_CTX, sha384, hmac_sha384

"`SHA2_384_CTX()` is a context for SHA-384."
const SHA2_384_CTX = Context{:sha2_384}
"`sha384(data)` is the SHA-384 digest of a string, bytes or a stream."
sha384(data::Data) = digest_of(SHA2_384_CTX(), data)
"`hmac_sha384(key, data)` is the HMAC with SHA-384."
hmac_sha384(key::Bytes, data::Data) = digest_of(HMAC_CTX(SHA2_384_CTX(), key), data)
"The same as `SHA2_384_CTX`."
const SHA384_CTX = SHA2_384_CTX
"The same as `sha384`."
const sha2_384 = sha384
"The same as `hmac_sha384`."
const hmac_sha2_384 = hmac_sha384

export SHA2_512_CTX, sha2_512, hmac_sha2_512, SHA512_CTX, sha512, hmac_sha512

"`SHA2_512_CTX()` is a context for SHA-512."
const SHA2_512_CTX = Context{:sha2_512}
"`sha512(data)` is the SHA-512 digest of a string, bytes or a stream."
sha512(data::Data) = digest_of(SHA2_512_CTX(), data)
"`hmac_sha512(key, data)` is the HMAC with SHA-512."
hmac_sha512(key::Bytes, data::Data) = digest_of(HMAC_CTX(SHA2_512_CTX(), key), data)
"The same as `SHA2_512_CTX`."
const SHA512_CTX = SHA2_512_CTX
"The same as `sha512`."
const sha2_512 = sha512
"The same as `hmac_sha512`."
const hmac_sha2_512 = hmac_sha512

export SHA2_512_224_CTX, sha2_512_224

"`SHA2_512_224_CTX()` is a context for SHA-512/224."
const SHA2_512_224_CTX = Context{:sha2_512_224}
"`sha2_512_224(data)` is the SHA-512/224 digest of a string, bytes or a stream."
sha2_512_224(data::Data) = digest_of(SHA2_512_224_CTX(), data)

export SHA2_512_256_CTX, sha2_512_256

"`SHA2_512_256_CTX()` is a context for SHA-512/256."
const SHA2_512_256_CTX = Context{:sha2_512_256}
"`sha2_512_256(data)` is the SHA-512/256 digest of a string, bytes or a stream."
sha2_512_256(data::Data) = digest_of(SHA2_512_256_CTX(), data)

export SHA3_224_CTX, sha3_224, hmac_sha3_224

"`SHA3_224_CTX()` is a context for SHA3-224."
const SHA3_224_CTX = Context{:sha3_224}
"`sha3_224(data)` is the SHA3-224 digest of a string, bytes or a stream."
sha3_224(data::Data) = digest_of(SHA3_224_CTX(), data)
"`hmac_sha3_224(key, data)` is the HMAC with SHA3-224."
hmac_sha3_224(key::Bytes, data::Data) = digest_of(HMAC_CTX(SHA3_224_CTX(), key), data)

export SHA3_256_CTX, sha3_256, hmac_sha3_256

"`SHA3_256_CTX()` is a context for SHA3-256."
const SHA3_256_CTX = Context{:sha3_256}
"`sha3_256(data)` is the SHA3-256 digest of a string, bytes or a stream."
sha3_256(data::Data) = digest_of(SHA3_256_CTX(), data)
"`hmac_sha3_256(key, data)` is the HMAC with SHA3-256."
hmac_sha3_256(key::Bytes, data::Data) = digest_of(HMAC_CTX(SHA3_256_CTX(), key), data)

export SHA3_384_CTX, sha3_384, hmac_sha3_384

"`SHA3_384_CTX()` is a context for SHA3-384."
const SHA3_384_CTX = Context{:sha3_384}
"`sha3_384(data)` is the SHA3-384 digest of a string, bytes or a stream."
sha3_384(data::Data) = digest_of(SHA3_384_CTX(), data)
"`hmac_sha3_384(key, data)` is the HMAC with SHA3-384."
hmac_sha3_384(key::Bytes, data::Data) = digest_of(HMAC_CTX(SHA3_384_CTX(), key), data)

export SHA3_512_CTX, sha3_512, hmac_sha3_512

"`SHA3_512_CTX()` is a context for SHA3-512."
const SHA3_512_CTX = Context{:sha3_512}
"`sha3_512(data)` is the SHA3-512 digest of a string, bytes or a stream."
sha3_512(data::Data) = digest_of(SHA3_512_CTX(), data)
"`hmac_sha3_512(key, data)` is the HMAC with SHA3-512."
hmac_sha3_512(key::Bytes, data::Data) = digest_of(HMAC_CTX(SHA3_512_CTX(), key), data)
