//! Takes methods away from a world on, as a reload does with a script's old ones, and brings them back.

use super::{MethodId, TableKey};
use crate::types::Role;
use crate::{Runtime, World};

impl Runtime {
    /// Makes a new world without these methods. What they had replaced or hidden is back in it, if it still exists.
    pub fn withdraw_methods(&self, methods: &[MethodId]) {
        let world = self.new_world();
        self.invalidate(world);
        for &id in methods {
            let table = self.table(self.key_of(self.method(id)));
            table.withdrawn.borrow_mut().entry(id).or_insert(world);
            table.last_withdrawal.set(world);
            self.methods.replaced.borrow_mut().push((id, world));
        }
    }

    /// Brings back the methods that were there in `world`, and have been replaced or withdrawn since.
    /// None may have been forgotten meanwhile.
    pub(crate) fn restore_methods(&self, world: World, method_count: usize) {
        let now = self.new_world();
        self.invalidate(now);
        let is_restored = |&mut (id, ended): &mut (MethodId, World)| ended > world && (id.0 as usize) < method_count;
        let mut restored: Vec<MethodId> =
            self.methods.replaced.borrow_mut().extract_if(.., is_restored).map(|(id, _)| id).collect();
        restored.sort_unstable();
        for id in restored {
            let table = self.table(self.key_of(self.method(id)));
            let mut withdrawn = table.withdrawn.borrow_mut();
            if withdrawn.get(&id).is_none_or(|&ended| ended > world) {
                withdrawn.remove(&id);
                table.last_withdrawal.set(now);
                self.methods.newest.borrow_mut().insert(self.method(id).signature, id);
            }
        }
    }

    /// The table that holds a method.
    pub fn table_of(&self, id: MethodId) -> TableKey {
        self.key_of(self.method(id))
    }

    /// Whether a table has a method in the latest world.
    pub fn has_methods(&self, key: TableKey) -> bool {
        let table = self.table(key);
        table.methods.borrow().iter().any(|(id, _)| !table.withdrawn.borrow().contains_key(id))
    }

    /// The methods that programs have defined since there were `count`. Those of closures are left out, since they
    /// belong to values that anyone may hold.
    pub fn definitions_since(&self, count: usize) -> impl Iterator<Item = MethodId> {
        (count..self.method_count()).map(|number| MethodId(number as u32)).filter(|&id| {
            let is_closure =
                |key| matches!(key, TableKey::Instances(name) if self.types.declaration(name).role == Role::Closure);
            let method = self.has_method(id).then(|| self.method(id));
            method.is_some_and(|method| !self.properties(method.module).is_built_in && !self.is_hosts_method(id))
                && !is_closure(self.table_of(id))
                && !self.is_ageless(id)
        })
    }

    /// A module's own `eval` and `include` are.
    fn is_ageless(&self, id: MethodId) -> bool {
        let methods = self.table(self.table_of(id)).methods.borrow();
        // A table is in the order of the methods' numbers.
        methods.binary_search_by_key(&id, |&(id, _)| id).is_ok_and(|index| methods[index].1 == World(0))
    }
}
