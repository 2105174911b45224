//! Julia's `===` and `objectid`: mutable objects by address, everything else by content.
//!
//! An immutable value may be millions of nodes deep, so both use a work list. It may also share its parts: sixty nodes
//! can stand for a tree of 2^60. So both remember the objects that they have been through, and take linear time.

use std::hash::{Hash, Hasher};

use rustc_hash::{FxHashMap, FxHasher};
use smallvec::SmallVec;

use crate::{NoGc, Runtime, Storage, Type, Value};

/// Most values have fewer parts than this, and aren't worth remembering anything about.
const FEW_PARTS: usize = 64;
const PARTS_PER_FUEL: usize = 16;

impl Runtime {
    #[inline]
    pub fn identical(&self, a: Value, b: Value) -> bool {
        a.ty == b.ty && (a.bits == b.bits || !self.compares_by_payload(a.ty) && self.no_gc(|rt| same_content(rt, a, b)))
    }

    /// Two values of this type are identical only if their payloads are equal.
    pub fn compares_by_payload(&self, ty: Type) -> bool {
        let layout = self.layout(ty);
        layout.is_mutable() || !layout.payload_is_pointer()
    }

    /// A hash that identical values share.
    pub fn object_id(&self, value: Value) -> u64 {
        self.no_gc(|rt| hash_of_leaf(rt, value).unwrap_or_else(|| hash_of_parts(rt, value)))
    }
}

/// An inline value is copied each time it is read, so its address says nothing.
fn may_be_shared(rt: &Runtime, value: Value) -> bool {
    rt.layout(value.ty).storage == Storage::Reference
}

fn bytes_of_string(rt: &NoGc, value: Value) -> Option<&[u8]> {
    rt.as_text(value).map(|text| text.peek()).inspect(|bytes| rt.meter().spend_on_bytes(bytes.len()))
}

fn same_content(rt: &NoGc, a: Value, b: Value) -> bool {
    if a.ty == Type::STRING {
        return rt.string_size(a) == rt.string_size(b) && bytes_of_string(rt, a) == bytes_of_string(rt, b);
    }
    let mut waiting: SmallVec<[(Value, Value); 8]> = SmallVec::from_slice(&[(a, b)]);
    let mut assumed = Classes::default();
    let mut parts = 0;
    while let Some((a, b)) = waiting.pop() {
        if a == b {
            continue;
        }
        if a.ty != b.ty || rt.compares_by_payload(a.ty) {
            return false;
        }
        parts += 1;
        rt.meter().spend(u64::from(parts % PARTS_PER_FUEL == 0));
        if parts > FEW_PARTS && may_be_shared(rt, a) && !assumed.merge(a.bits, b.bits) {
            continue;
        }
        if bytes_of_string(rt, a) != bytes_of_string(rt, b) || rt.bytes_of(a) != rt.bytes_of(b) {
            return false;
        }
        for pair in rt.fields(a).zip(rt.fields(b)) {
            match pair {
                (Some(a), Some(b)) => waiting.push((a, b)),
                (None, None) => {}
                _ => return false,
            }
        }
    }
    true
}

/// A union-find structure over the addresses of objects that are taken to be identical.
/// If that is wrong, the comparison of their parts will fail, so no pair is compared twice (Hopcroft and Karp).
#[derive(Default)]
struct Classes(FxHashMap<u64, u64>);

impl Classes {
    fn find(&mut self, mut address: u64) -> u64 {
        while let Some(&parent) = self.0.get(&address) {
            let Some(&grandparent) = self.0.get(&parent) else { return parent };
            self.0.insert(address, grandparent);
            address = grandparent;
        }
        address
    }

    /// Says whether the two were in different classes.
    fn merge(&mut self, a: u64, b: u64) -> bool {
        let [a, b] = [a, b].map(|address| self.find(address));
        a != b && self.0.insert(a, b).is_none()
    }
}

fn hasher_for(value: Value) -> FxHasher {
    let mut hasher = FxHasher::default();
    value.ty.hash(&mut hasher);
    hasher
}

/// The hash of a value that has no parts to follow.
fn hash_of_leaf(rt: &NoGc, value: Value) -> Option<u64> {
    let mut hasher = hasher_for(value);
    if rt.compares_by_payload(value.ty) {
        value.bits.hash(&mut hasher);
    } else if let Some(bytes) = bytes_of_string(rt, value) {
        bytes.hash(&mut hasher);
    } else {
        rt.bytes_of(value)?.hash(&mut hasher);
    }
    Some(hasher.finish())
}

/// A value whose fields are being hashed.
struct Unfinished {
    value: Value,
    next_field: usize,
    hasher: FxHasher,
}

/// A value's hash is made from those of its fields, so that the hash of a shared part can be used again.
fn hash_of_parts(rt: &NoGc, value: Value) -> u64 {
    let start = |value: Value| Unfinished { value, next_field: 0, hasher: hasher_for(value) };
    let mut outer: SmallVec<[Unfinished; 4]> = SmallVec::new();
    let mut known: FxHashMap<Value, u64> = FxHashMap::default();
    let mut current = start(value);
    let mut parts = 0;
    loop {
        let (part, hash) = if current.next_field < rt.layout(current.value.ty).fields.len() {
            current.next_field += 1;
            let Some(part) = rt.field(current.value, current.next_field - 1) else { continue };
            let Some(hash) = known.get(&part).copied().or_else(|| hash_of_leaf(rt, part)) else {
                outer.push(std::mem::replace(&mut current, start(part)));
                continue;
            };
            (part, hash)
        } else {
            let Some(parent) = outer.pop() else { return current.hasher.finish() };
            let finished = std::mem::replace(&mut current, parent);
            (finished.value, finished.hasher.finish())
        };
        current.hasher.write_u64(hash);
        parts += 1;
        rt.meter().spend(u64::from(parts % PARTS_PER_FUEL == 0));
        if parts > FEW_PARTS && may_be_shared(rt, part) && !rt.compares_by_payload(part.ty) {
            known.insert(part, hash);
        }
    }
}
