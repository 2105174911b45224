//! Julia's `===` and `objectid`: mutable objects by address, everything else by content.
//! Both use a work list, since an immutable list may be millions of nodes long.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHasher;

use crate::{Runtime, Shape, Type, Value};

impl Runtime {
    #[inline]
    pub fn identical(&self, a: Value, b: Value) -> bool {
        a.ty == b.ty && (a.bits == b.bits || !self.compares_by_payload(a.ty) && self.same_content(a, b))
    }

    /// Two values of this type are identical only if their payloads are equal.
    pub fn compares_by_payload(&self, ty: Type) -> bool {
        let layout = self.layout(ty);
        layout.is_mutable() || !layout.payload_is_pointer()
    }

    fn same_content(&self, a: Value, b: Value) -> bool {
        if let Some(bytes) = self.as_bytes(a) {
            return Some(bytes) == self.as_bytes(b);
        }
        let (mut waiting, mut next) = (Vec::new(), Some((a, b)));
        while let Some((a, b)) = next.take().or_else(|| waiting.pop()) {
            if a == b {
                continue;
            }
            if a.ty != b.ty || self.compares_by_payload(a.ty) {
                return false;
            }
            if self.as_bytes(a) != self.as_bytes(b) || self.bytes_of(a) != self.bytes_of(b) {
                return false;
            }
            for pair in self.fields(a).zip(self.fields(b)) {
                match pair {
                    (Some(a), Some(b)) => waiting.push((a, b)),
                    (None, None) => {}
                    _ => return false,
                }
            }
        }
        true
    }

    /// A hash that identical values share.
    pub fn object_id(&self, value: Value) -> u64 {
        let mut hasher = FxHasher::default();
        let (mut waiting, mut next) = (Vec::new(), Some(value));
        while let Some(value) = next.take().or_else(|| waiting.pop()) {
            value.ty.hash(&mut hasher);
            if self.compares_by_payload(value.ty) {
                value.bits.hash(&mut hasher);
            } else if matches!(self.layout(value.ty).shape, Shape::String) {
                self.as_bytes(value).hash(&mut hasher);
            } else if let Some(bytes) = self.bytes_of(value) {
                bytes.hash(&mut hasher);
            } else {
                waiting.extend(self.fields(value).flatten());
            }
        }
        hasher.finish()
    }
}
