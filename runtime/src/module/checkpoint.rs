//! Remembers a program's definitions and the values of its globals, and goes back to them.
//!
//! Going back makes a new world, like any definition. What the host has registered meanwhile stays, and so do the
//! packages that have been loaded, since both remember that they are there.

use rustc_hash::FxHashSet;

use super::{BindingId, ModuleId};
use crate::{MethodId, RootSet, Runtime, Symbol, Value, World};

pub struct Checkpoint {
    world: World,
    method_count: usize,
    module_count: u32,
    variables: Vec<(BindingId, Value)>,
    _roots: RootSet,
    /// What each module exports, and what it declares `public`.
    interfaces: Vec<(ModuleId, [FxHashSet<Symbol>; 2])>,
}

impl Runtime {
    /// Whether a module is `outer`, or lies within it.
    pub fn is_within(&self, module: ModuleId, outer: ModuleId) -> bool {
        self.enclosing(module).any(|module| module == outer)
    }

    /// A module, and then those around it.
    pub(super) fn enclosing(&self, module: ModuleId) -> impl Iterator<Item = ModuleId> {
        std::iter::successors(Some(module), |&id| Some(self.module(id).parent).filter(|&parent| parent != id))
    }

    /// Until it is dropped or restored, no replaced method or constant may be forgotten.
    pub fn checkpoint(&self) -> Checkpoint {
        let is_programs = |module| self.is_within(module, self.main);
        let holders = self.modules.holders.borrow();
        let variables = holders.iter().filter(|&&id| is_programs(self.binding(id).module));
        let variables: Vec<_> = variables.map(|&id| (id, self.binding(id).value.get())).collect();
        let modules = self.modules.all.iter().filter(|&(number, _)| is_programs(ModuleId(number)));
        let interfaces =
            modules.map(|(number, it)| (ModuleId(number), [&it.exports, &it.publics].map(|it| it.borrow().clone())));
        let values: Vec<Value> = variables.iter().map(|&(_, value)| value).filter(|value| !value.is_unset()).collect();
        Checkpoint {
            world: self.latest_world(),
            method_count: self.method_count(),
            module_count: self.modules.all.next_number(),
            _roots: RootSet::of(self, &values),
            variables,
            interfaces: interfaces.collect(),
        }
    }

    pub fn restore(&self, checkpoint: Checkpoint) {
        let Checkpoint { world, method_count, module_count, variables, _roots, interfaces } = checkpoint;
        let is_of_new_package = |module: ModuleId| module.0 >= module_count && !self.is_within(module, self.main);
        let added: Vec<MethodId> =
            self.definitions_since(method_count).filter(|&id| !is_of_new_package(self.method(id).module)).collect();
        self.withdraw_methods(&added);
        self.restore_methods(world, method_count);
        for (id, [exports, publics]) in interfaces {
            let module = self.module(id);
            module.exports.replace(exports);
            module.publics.replace(publics);
            module.usings.borrow_mut().retain(|&(_, born)| born <= world);
            let bindings: Vec<BindingId> = module.bindings.borrow().values().copied().collect();
            bindings.into_iter().for_each(|binding| self.restore_meaning(binding, world));
        }
        for (id, value) in variables {
            self.binding(id).value.set(value);
        }
        self.invalidate(self.new_world());
    }

    fn restore_meaning(&self, id: BindingId, world: World) {
        let binding = self.binding(id);
        let meanings = binding.meanings.borrow();
        let kept = meanings.iter().rposition(|&(born, _)| born <= world || self.is_hosts_world(born));
        if kept != meanings.len().checked_sub(1) {
            let meaning = kept.and_then(|index| meanings[index].1);
            drop(meanings);
            binding.value.set(Value::UNSET);
            self.change_meaning(id, meaning);
        }
    }
}
