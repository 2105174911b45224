//! Takes the types that have died out of all tables.
#![allow(unsafe_code)]

use rustc_hash::{FxHashMap, FxHashSet};

use super::table::charge_for_alias;
use super::{Type, TypeName, Types};

impl Types {
    /// All types, oldest first.
    pub(crate) fn all(&self) -> impl Iterator<Item = Type> {
        self.entries.iter().map(|(number, _)| Type::from_index(number + 1))
    }

    /// The types that the table starts with. Rust code has constants for many.
    pub(crate) fn built_in(&self) -> impl Iterator<Item = Type> {
        self.all().take(self.built_in_count)
    }

    /// Whether a type has not been freed.
    pub fn contains(&self, ty: Type) -> bool {
        self.entries.contains(ty.index() - 1)
    }

    /// Frees some types, and all but some declarations. No type that stays may have a part that goes.
    ///
    /// # Safety
    /// Nothing in the table is borrowed.
    pub(crate) unsafe fn sweep(&self, dead: &FxHashSet<Type>, declarations: &FxHashSet<TypeName>) {
        self.sweep_keys(&mut self.tuples.borrow_mut(), 0, dead);
        // A key there starts with the type that is applied.
        self.sweep_keys(&mut self.instances.borrow_mut(), 1, dead);
        self.integers.borrow_mut().retain(|_, ty| !dead.contains(ty));
        self.others.borrow_mut().retain(|_, ty| !dead.contains(ty));
        self.representatives.borrow_mut().retain(|_, types| {
            types.retain(|ty| !dead.contains(ty));
            !types.is_empty()
        });
        self.applications.clear();
        self.unions.clear();
        self.subtypes.clear();
        self.combinations.clear();
        // An equal type may be spelled with other names.
        for (_, entry) in self.entries.iter() {
            entry.canonical.update(|canonical| canonical.filter(|ty| !dead.contains(ty)));
        }
        // SAFETY: as the caller promises.
        unsafe {
            for entry in self.entries.retain(|number| !dead.contains(&Type::from_index(number + 1))) {
                self.ledger().refund(entry.charge() + entry.field_types.get().map_or(0, |types| size_of_val(&**types)));
            }
            self.declarations.retain(|number| declarations.contains(&TypeName(number)));
        }
    }

    /// The parameters start at `first_param` in each key.
    fn sweep_keys(&self, table: &mut FxHashMap<Box<[Type]>, Type>, first_param: usize, dead: &FxHashSet<Type>) {
        for (key, ty) in table.extract_if(|key, ty| dead.contains(ty) || key.iter().any(|part| dead.contains(part))) {
            if key[first_param..] != *self.params(ty) {
                self.ledger().refund(charge_for_alias(&key));
            }
        }
    }
}
