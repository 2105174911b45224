//! The SHA families of hash functions. A handle owns the state of one, which can take more bytes at any time.

use std::cell::RefCell;

use fourtrack_runtime::limits::Limits;
use fourtrack_runtime::primitives::symbol;
use fourtrack_runtime::{NoGc, Outcome, Type, Value, primitives};
use sha2::Digest;

use crate::text::text;

/// The limits are checked after so many bytes.
const CHUNK_SIZE: usize = 64 << 10;
const BYTES_PER_FUEL: usize = 128;

primitives! {
    pub(crate) static PRIMITIVES;
    /// A new state of the function with this name, such as `:sha2_256`.
    SHA_START "sha_start" [Is(Type::SYMBOL)] -> Is(Type::HANDLE), Any => start;
    SHA_COPY "sha_copy" [Is(Type::HANDLE)] -> Is(Type::HANDLE), Any
        => |rt, a| with_state(rt, a[0], |state| Ok(state.copy(rt)));
    /// `(state, data)`, for a text or a `Vector{UInt8}`.
    SHA_UPDATE "sha_update!" [Is(Type::HANDLE), Any] -> Is(Type::NOTHING), Any => |rt, a| with_state(rt, a[0], |state| {
        match rt.as_array(a[1]) {
            Some(vector) => vector.with_bytes(.., |bytes, limits| update(state, bytes, limits)),
            None => update(state, text(rt, a[1])?, rt.limits()),
        }
        .map(|()| Value::NOTHING)
    });
    /// The digest of the bytes so far, as a string.
    SHA_DIGEST "sha_digest" [Is(Type::HANDLE)] -> Is(Type::STRING), Any
        => |rt, a| with_state(rt, a[0], |state| state.digest(rt));
}

trait State: Send {
    fn update(&mut self, bytes: &[u8]);
    fn copy(&self, rt: &NoGc) -> Value;
    fn digest(&self, rt: &NoGc) -> Outcome<Value>;
}

impl<D: Digest + Clone + Send + 'static> State for D {
    fn update(&mut self, bytes: &[u8]) {
        Digest::update(self, bytes);
    }

    fn copy(&self, rt: &NoGc) -> Value {
        rt.new_sized_handle(size_of::<D>(), RefCell::new(Box::new(self.clone()) as Box<dyn State>))
    }

    fn digest(&self, rt: &NoGc) -> Outcome<Value> {
        rt.string_from_bytes(&self.clone().finalize())
    }
}

fn start(rt: &NoGc, args: &[Value]) -> Outcome<Value> {
    Ok(match rt.text(symbol(args[0])) {
        "sha1" => sha1::Sha1::new().copy(rt),
        "sha2_224" => sha2::Sha224::new().copy(rt),
        "sha2_256" => sha2::Sha256::new().copy(rt),
        "sha2_384" => sha2::Sha384::new().copy(rt),
        "sha2_512" => sha2::Sha512::new().copy(rt),
        "sha2_512_224" => sha2::Sha512_224::new().copy(rt),
        "sha2_512_256" => sha2::Sha512_256::new().copy(rt),
        "sha3_224" => sha3::Sha3_224::new().copy(rt),
        "sha3_256" => sha3::Sha3_256::new().copy(rt),
        "sha3_384" => sha3::Sha3_384::new().copy(rt),
        "sha3_512" => sha3::Sha3_512::new().copy(rt),
        _ => return Err(rt.argument_error("expected the name of a hash function")),
    })
}

fn with_state(rt: &NoGc, handle: Value, action: impl FnOnce(&mut dyn State) -> Outcome<Value>) -> Outcome<Value> {
    let state = rt.as_handle::<RefCell<Box<dyn State>>>(handle);
    let state = state.ok_or_else(|| rt.argument_error("expected the state of a hash function"))?;
    action(&mut **state.borrow_mut())
}

fn update(state: &mut dyn State, bytes: &[u8], limits: Limits) -> Outcome<()> {
    for chunk in bytes.chunks(CHUNK_SIZE) {
        limits.burn_fuel((chunk.len() / BYTES_PER_FUEL) as u64)?;
        state.update(chunk);
    }
    Ok(())
}
