//! What the host has defined: its modules, which programs can't change, and the names that all their modules see.

use std::cell::{Cell, RefCell};
use std::ops::Range;

use cranelift_entity::EntityRef;
use rustc_hash::FxHashMap;
use scopeguard::defer;

use super::{BindingId, Meaning, ModuleId};
use crate::{MethodId, Outcome, Runtime, Symbol, Value, World};

#[derive(Default)]
pub(super) struct HostNames {
    modules: RefCell<FxHashMap<Symbol, ModuleId>>,
    shared: RefCell<FxHashMap<Symbol, BindingId>>,
    is_defining: Cell<bool>,
    /// The worlds and the methods that the host's definitions have made, in order.
    definitions: RefCell<Vec<(Range<u64>, Range<usize>)>>,
}

impl Runtime {
    /// Runs definitions of the host. They may change its modules, and no reload takes them back.
    pub fn defining_for_host<T>(&self, define: impl FnOnce() -> T) -> T {
        let host = &self.modules.host;
        if host.is_defining.replace(true) {
            return define();
        }
        let next = || (self.latest_world().0 + 1, self.method_count());
        let start = next();
        defer! {
            host.is_defining.set(false);
            let end = next();
            let mut definitions = host.definitions.borrow_mut();
            match definitions.last_mut() {
                _ if start.0 == end.0 => {}
                Some((worlds, methods)) if (worlds.end, methods.end) == start => (worlds.end, methods.end) = end,
                _ => definitions.push((start.0..end.0, start.1..end.1)),
            }
        }
        define()
    }

    pub(crate) fn is_hosts_method(&self, id: MethodId) -> bool {
        let definitions = self.modules.host.definitions.borrow();
        let index = definitions.partition_point(|(_, methods)| methods.end <= id.index());
        definitions.get(index).is_some_and(|(_, methods)| methods.contains(&id.index()))
    }

    pub(super) fn is_hosts_world(&self, world: World) -> bool {
        self.modules.host.definitions.borrow().iter().rev().any(|(worlds, _)| worlds.contains(&world.0))
    }

    /// Whether the host has given a name its meaning.
    pub fn is_hosts_name(&self, id: BindingId) -> bool {
        self.binding(id).meanings.borrow().last().is_some_and(|&(born, _)| self.is_hosts_world(born))
    }

    pub fn host_module(&self, name: Symbol) -> Option<ModuleId> {
        self.modules.host.modules.borrow().get(&name).copied()
    }

    /// In the order in which they were made.
    pub fn host_modules(&self) -> Vec<ModuleId> {
        let mut modules: Vec<ModuleId> = self.modules.host.modules.borrow().values().copied().collect();
        modules.sort_unstable_by_key(|module| module.0);
        modules
    }

    pub fn is_host_module(&self, module: ModuleId) -> bool {
        self.host_module(self.module(module).name) == Some(module)
    }

    /// Makes a module at the top, which every module of the program knows by name. `Main` must have no such name.
    pub fn new_host_module(&self, name: Symbol) -> ModuleId {
        let module = self.new_module(name, None);
        self.modules.host.modules.borrow_mut().insert(name, module);
        self.set_meaning(self.binding_of(self.main, name), Meaning::Constant(Value::module(module)));
        self.share(self.binding_of(self.main, name));
        module
    }

    /// Lets all modules of the program see a name, after those of the modules that they use and before the library's.
    pub fn share(&self, id: BindingId) {
        if self.modules.host.shared.borrow_mut().insert(self.binding(id).name, id) != Some(id) {
            self.invalidate(self.new_world());
        }
    }

    pub fn shared_binding(&self, name: Symbol) -> Option<BindingId> {
        self.modules.host.shared.borrow().get(&name).copied()
    }

    pub fn shared_names(&self) -> Vec<Symbol> {
        self.modules.host.shared.borrow().keys().copied().collect()
    }

    /// A package is written without the host in mind, so it sees none. A check runs in another module named `Main`.
    pub(super) fn shared_with(&self, module: ModuleId, name: Symbol) -> Option<BindingId> {
        let is_main = |top| self.module(top).name == self.module(self.main).name;
        let shared = self.shared_binding(name).filter(|&shared| self.binding(shared).module != module)?;
        self.enclosing(module).last().is_some_and(is_main).then_some(shared)
    }

    /// Throws if a program would change one of the host's modules.
    pub fn check_not_hosts(&self, module: ModuleId, action: impl FnOnce() -> String) -> Outcome<()> {
        if self.modules.host.is_defining.get() || !self.is_host_module(module) {
            return Ok(());
        }
        Err(self.error(format!("cannot {}: the module {} belongs to the host", action(), self.module_path(module))))
    }

    /// The same for a new meaning of a global, which may be the module's name in `Main`.
    pub fn check_redefinable(&self, id: BindingId) -> Outcome<()> {
        let binding = self.binding(id);
        let named = (binding.module == self.main).then(|| self.host_module(binding.name)).flatten();
        self.check_not_hosts(named.unwrap_or(binding.module), || format!("define `{}`", self.text(binding.name)))
    }
}
