//! Which types are plain data: immutable, and without references to other values.

use rustc_hash::FxHashSet;

use crate::types::{Category, TypeKind, TypeName};
use crate::{Runtime, Storage, Type};

impl Runtime {
    /// Julia's `ismutabletype`.
    pub(crate) fn is_mutable_type(&self, ty: Type) -> bool {
        let is_mutable = |name| {
            matches!(name, TypeName::ARRAY | TypeName::READ_ONLY_VECTOR)
                || self.types.declaration(name).category == Category::Mutable
        };
        matches!(ty, Type::STRING | Type::SYMBOL | Type::MODULE | Type::DATATYPE | Type::TYPEVAR | Type::HANDLE)
            || self.types.name_of(ty).is_some_and(is_mutable)
    }

    /// Julia's `isbitstype`.
    pub(crate) fn is_bits(&self, ty: Type) -> bool {
        self.is_plain_data(ty, false)
    }

    /// A depth-first search through the fields, and through unions if it `allows_unions`. It visits each type once.
    pub(crate) fn is_plain_data(&self, ty: Type, allows_unions: bool) -> bool {
        let mut finished = FxHashSet::default();
        let mut entered = FxHashSet::default();
        let mut path = vec![(None, std::slice::from_ref(&ty).iter())];
        while let Some((owner, parts)) = path.last_mut() {
            let Some(&part) = parts.next() else {
                finished.extend(*owner);
                path.pop();
                continue;
            };
            if finished.contains(&part) {
                continue;
            }
            let inner = match self.types.kind(part) {
                TypeKind::Union(members) if allows_unions => members,
                _ if self.may_be_bits(part) => self.types.field_types(part),
                _ => return false,
            };
            self.meter().spend(1);
            // A type that contains itself, or ever larger types, needs a reference somewhere.
            if !entered.insert(part) || self.types.is_too_deep(part) || self.meter().is_stopped() {
                return false;
            }
            path.push((Some(part), inner.iter()));
        }
        true
    }

    /// Whether `ty` is plain data if its fields are.
    fn may_be_bits(&self, ty: Type) -> bool {
        if !self.types.is_concrete(ty)
            || !self.types.is_leaf(ty)
            || self.is_mutable_type(ty)
            || ty == Type::TYPEOF_VARARG
        {
            return false;
        }
        let is_builtin =
            self.types.name_of(ty).is_some_and(|name| self.types.declaration(name).category == Category::Builtin);
        let is_opaque = is_builtin && self.storage(ty) != Storage::Inline;
        !is_opaque || !self.types.field_types(ty).is_empty()
    }
}
