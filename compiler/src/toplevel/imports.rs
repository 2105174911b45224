//! `using`, `import` and `export`. The library finds and loads packages, in `Base/packages`.

use fourtrack_lang::{Head, Node};
use fourtrack_runtime::{BindingId, Meaning, ModuleId, Outcome, Resolved, Symbol, Value};

use super::globals::qualified_name;
use crate::Vm;
use crate::syntax::{embedded_value, malformed};

/// What an import of a name that its module doesn't have leads to.
#[derive(Clone, Copy, PartialEq)]
pub enum MissingName {
    Warning,
    Error,
}

pub fn import_or_export(vm: &Vm, module: ModuleId, node: &Node, missing: MissingName) -> Outcome<()> {
    let importer = Importer { vm, module, statement: node, extendable: node.is_expr(Head::Import), missing };
    for item in node.args() {
        match (node.head(), item.head().map(Head::name), item.args()) {
            (Some(Head::Export), ..) => vm.add_export(module, importer.symbol(item)?),
            (Some(Head::Public), ..) => vm.add_public(module, importer.symbol(item)?),
            (_, Some(":"), [path, names @ ..]) => {
                let from = importer.module_in(importer.follow(None, path)?)?;
                names.iter().try_for_each(|name| importer.import(Some(from), name))?;
            }
            (Some(Head::Using), ..) => {
                let used = importer.module_in(importer.follow(None, item)?)?;
                vm.add_using(module, used);
            }
            _ => importer.import(None, item)?,
        }
    }
    Ok(())
}

struct Importer<'a> {
    vm: &'a Vm,
    module: ModuleId,
    statement: &'a Node,
    extendable: bool,
    missing: MissingName,
}

impl Importer<'_> {
    fn symbol(&self, node: &Node) -> Outcome<Symbol> {
        node.as_symbol().map(|name| self.vm.symbol(name)).ok_or_else(|| malformed(self.vm, self.statement))
    }

    fn module_in(&self, binding: BindingId) -> Outcome<ModuleId> {
        let vm = self.vm;
        vm.global(binding)?
            .as_module()
            .ok_or_else(|| vm.error(format!("invalid import path: {} is not a module", qualified_name(vm, binding))))
    }

    /// A module's own name for itself.
    fn own_name(&self, module: ModuleId) -> BindingId {
        self.vm.binding_of(module, self.vm.module(module).name)
    }

    /// The global that a path such as `..A.b` leads to, from the top or from a given module.
    fn follow(&self, from: Option<ModuleId>, path: &Node) -> Outcome<BindingId> {
        let vm = self.vm;
        let parts = path.args_of(Head::Dot).unwrap_or_default();
        let dots = parts.iter().take_while(|part| part.is_symbol(".")).count();
        let [first, later @ ..] = &parts[dots..] else { return Err(malformed(vm, self.statement)) };
        let relative = (dots > 0).then(|| (1..dots).fold(self.module, |module, _| vm.module(module).parent));
        let start = match (from.or(relative), embedded_value(first).and_then(Value::as_module)) {
            (_, Some(module)) => self.own_name(module),
            (Some(module), _) => vm.binding_of(module, self.symbol(first)?),
            (None, _) => self.own_name(self.package(self.symbol(first)?)?),
        };
        later.iter().try_fold(start, |binding, part| Ok(vm.binding_of(self.module_in(binding)?, self.symbol(part)?)))
    }

    fn package(&self, name: Symbol) -> Outcome<ModuleId> {
        let vm = self.vm;
        if name == vm.module(vm.main).name {
            return Ok(vm.main);
        }
        if let Some(module) = vm.host_module(name) {
            return Ok(module);
        }
        let Some(module) = vm.library_module(name) else {
            vm.has_packages.set(true);
            let found = self.call("require", &[Value::module(self.module), Value::symbol(name)])?;
            return found.as_module().ok_or_else(|| vm.error(format!("the package {} is no module", vm.text(name))));
        };
        let is_first_use = !vm.properties(self.module).is_built_in && !vm.module(module).is_imported.replace(true);
        if is_first_use && vm.has_packages.get() {
            self.call("load_extensions", &[])?;
        }
        Ok(module)
    }

    /// Calls a function of `Base`, which may define things.
    fn call(&self, name: &str, args: &[Value]) -> Outcome<Value> {
        let vm = self.vm;
        let result = vm.call(&[&[vm.base(name)?], args].concat());
        vm.advance_to_latest_world();
        result
    }

    /// Imports `path` or `path as name`.
    fn import(&self, from: Option<ModuleId>, item: &Node) -> Outcome<()> {
        let vm = self.vm;
        let (source, alias) = match item.args_of(Head::As) {
            Some([path, alias]) => (self.follow(from, path)?, Some(self.symbol(alias)?)),
            _ => (self.follow(from, item)?, None),
        };
        let name = alias.unwrap_or(vm.binding(source).name);
        if vm.text(name).starts_with('@') != vm.text(vm.binding(source).name).starts_with('@') {
            let source = qualified_name(vm, source);
            let name = vm.text(name);
            return Err(vm.error(format!("cannot import {source} as {name}: only the name of a macro starts with `@`")));
        }
        let target = vm.binding_of(self.module, name);
        let resolved = |binding| vm.resolve(binding, vm.latest_world());
        match vm.meaning_to_replace(target)? {
            _ if target == source => {}
            Some(Meaning::Import { extendable: false, .. }) if self.extendable => {
                vm.set_meaning(target, Meaning::Import { from: source, extendable: true });
            }
            Some(_) if resolved(target)? == resolved(source)? => {}
            Some(Meaning::Constant(_) | Meaning::Variable(_)) => {
                let source = qualified_name(vm, source);
                let target = qualified_name(vm, target);
                return Err(vm.error(format!("cannot import {source}: it conflicts with the existing {target}")));
            }
            None if !vm.properties(self.module).is_lazy && resolved(source)? == Resolved::Undefined => {
                if self.missing == MissingName::Error {
                    return vm.global(source).map(drop);
                }
                let owner = vm.binding(source).module;
                let name = vm.binding(source).name;
                let args = [Value::module(owner), Value::symbol(name), Value::module(self.module)];
                self.call("warn_of_missing_import", &args)?;
                // The library will never define it, so the module is free to define its own.
                if !vm.properties(owner).is_lazy {
                    vm.set_meaning(target, Meaning::Import { from: source, extendable: self.extendable });
                }
            }
            None | Some(Meaning::Import { .. }) => {
                vm.set_meaning(target, Meaning::Import { from: source, extendable: self.extendable })
            }
        }
        Ok(())
    }
}
