//! Reloads a script: takes its old methods away, runs the new text, and undoes it all if that fails.
//!
//! The new text runs as if for the first time, so the functions and the structs that only it had defined lose their
//! names too. When it defines one again, the name gets the same function, or the same type if that is unchanged.

use std::cell::RefCell;
use std::rc::Rc;

use fourtrack_runtime::types::{Category, Role};
use fourtrack_runtime::{BindingId, Checkpoint, Meaning, MethodId, ModuleId, Symbol, TableKey, Value};
use rustc_hash::{FxHashMap, FxHashSet};
use scopeguard::defer;

use super::docstrings::{Docstrings, forget_docstrings};
use crate::Vm;

/// The module that a script runs in, and its name.
type ScriptName = Rc<(ModuleId, String)>;

#[derive(Default)]
pub(crate) struct Scripts {
    owners: RefCell<FxHashMap<MethodId, ScriptName>>,
    reload: RefCell<Option<Reload>>,
}

struct Reload {
    checkpoint: Checkpoint,
    docstrings: Docstrings,
    /// The script, and the files that it has included so far.
    started: FxHashSet<ScriptName>,
    withdrawn: Vec<(MethodId, ScriptName)>,
    /// The functions and the types that have lost their names.
    former: FxHashMap<BindingId, Value>,
}

impl Scripts {
    pub fn is_reloading(&self) -> bool {
        self.reload.borrow().is_some()
    }

    /// Forgets the methods that have been freed.
    pub fn sweep(&self, vm: &Vm) {
        self.owners.borrow_mut().retain(|&method, _| vm.has_method(method));
    }
}

/// Makes the scripts that `run` evaluates replace their earlier versions. No call from the host may be running.
pub fn reload<T, E>(vm: &Vm, run: impl FnOnce() -> Result<T, E>) -> Result<T, E> {
    let state = &vm.scripts.reload;
    state.replace(Some(Reload {
        checkpoint: vm.checkpoint(),
        docstrings: vm.docstrings.clone(),
        started: FxHashSet::default(),
        withdrawn: Vec::new(),
        former: FxHashMap::default(),
    }));
    defer! { state.take(); }
    run().inspect_err(|_| {
        let Some(Reload { checkpoint, docstrings, withdrawn, .. }) = state.take() else { return };
        vm.scripts.owners.borrow_mut().extend(withdrawn);
        vm.uninterrupted(|| {
            vm.restore(checkpoint);
            vm.docstrings.restore(vm, docstrings);
        });
    })
}

/// Runs the text of a script or of an included file, and notes which methods are its own.
pub fn as_script<T>(vm: &Vm, module: ModuleId, name: &str, run: impl FnOnce() -> T) -> T {
    let script: ScriptName = Rc::new((module, name.to_owned()));
    let is_reloaded =
        vm.scripts.reload.borrow_mut().as_mut().is_some_and(|reload| reload.started.insert(script.clone()));
    if is_reloaded {
        withdraw(vm, &script);
    }
    let earlier = vm.method_count();
    let result = run();
    let mut owners = vm.scripts.owners.borrow_mut();
    vm.uninterrupted(|| {
        for method in vm.definitions_since(earlier).filter(|&id| vm.is_within(vm.method(id).module, module)) {
            // An included file has claimed its methods already.
            owners.entry(method).or_insert_with(|| script.clone());
        }
    });
    result
}

fn withdraw(vm: &Vm, script: &ScriptName) {
    let owned: Vec<_> = vm.scripts.owners.borrow_mut().extract_if(|_, owner| owner == script).collect();
    let methods: Vec<MethodId> = owned.iter().map(|&(id, _)| id).collect();
    vm.scripts.reload.borrow_mut().iter_mut().for_each(|reload| reload.withdrawn.extend(owned.iter().cloned()));
    vm.uninterrupted(|| {
        vm.withdraw_methods(&methods);
        let tables: FxHashSet<TableKey> = methods.iter().map(|&id| vm.table_of(id)).collect();
        for table in tables.into_iter().filter(|&table| !vm.has_methods(table)) {
            take_name(vm, table, script.0);
        }
    });
}

/// Undefines the function or the type whose table this is, if it was declared within the script's module.
fn take_name(vm: &Vm, table: TableKey, within: ModuleId) {
    let (TableKey::Instances(name) | TableKey::Constructors(name)) = table;
    let declaration = vm.types.declaration(name);
    let module = ModuleId::from_u32(declaration.module);
    let is_hosts = vm.is_hosts_name(vm.binding_of(module, declaration.name));
    let value = match (table, declaration.role) {
        _ if is_hosts || !vm.is_within(module, within) => return,
        (TableKey::Instances(_), Role::Function) if let Some(function) = vm.singleton(declaration.wrapper) => function,
        (TableKey::Constructors(_), Role::Type)
            if matches!(declaration.category, Category::Struct | Category::Mutable) =>
        {
            vm.type_value(declaration.wrapper)
        }
        _ => return,
    };
    let binding = vm.binding_of(module, declaration.name);
    if let Some(reload) = &mut *vm.scripts.reload.borrow_mut()
        && vm.meaning(binding) == Some(Meaning::Constant(value))
    {
        reload.former.insert(binding, value);
        vm.change_meaning(binding, None);
        forget_docstrings(vm, binding);
    }
}

/// The function or the type that a name stood for when the running reload took it away.
pub(super) fn former_value(vm: &Vm, binding: BindingId) -> Option<Value> {
    vm.scripts.reload.borrow().as_ref()?.former.get(&binding).copied()
}

/// The module that a `module` block goes on with during a reload.
pub(super) fn module_to_reopen(vm: &Vm, parent: ModuleId, name: Symbol) -> Option<ModuleId> {
    let Meaning::Constant(value) = vm.meaning(vm.binding_of(parent, name))? else { return None };
    let is_own =
        |&module: &ModuleId| module != parent && (vm.module(module).parent, vm.module(module).name) == (parent, name);
    value.as_module().filter(|_| vm.scripts.is_reloading()).filter(is_own)
}
