//! `module`, `using`, `import` and `export`.

use std::cell::RefCell;
use std::rc::Rc;

use fourtrack_lang::{Head, Literal, Node, Span};
use fourtrack_runtime::ir::{Block, Exit, Ir, Op, Operand, Origin, OriginKind, Reach};
use fourtrack_runtime::{BindingId, Meaning, Method, ModuleId, Outcome, Resolved, Symbol, Type, Value};
use rustc_hash::FxHashMap;

use super::globals::{define_constant, qualified_name};
use super::{Settings, note_place};
use crate::Vm;
use crate::syntax::{embedded_value, malformed};

/// For each fiber that is defining a module: the inner ones whose `__init__` waits for that to be complete.
#[derive(Default)]
pub(crate) struct UnfinishedModules(RefCell<FxHashMap<usize, Vec<ModuleId>>>);

pub fn define(vm: &Vm, parent: ModuleId, node: &Node, settings: Settings) -> Outcome<Value> {
    let [standard, name, body] = node.args() else { return Err(malformed(vm, node)) };
    let name = vm.symbol(name.as_symbol().filter(|_| body.is_expr(Head::Block)).ok_or_else(|| malformed(vm, node))?);
    let module =
        super::reloading::module_to_reopen(vm, parent, name).unwrap_or_else(|| vm.new_module(name, Some(parent)));
    let at_module = |thrown| note_place(vm, parent, node.span, thrown);
    define_constant(vm, vm.binding_of(parent, name), Value::module(module)).map_err(at_module)?;
    vm.module(module).is_bare.set(standard.as_literal() == Some(&Literal::Bool(false)));
    add_own_functions(vm, module);

    let unfinished = &vm.unfinished_modules.0;
    let fiber = vm.fiber_identity();
    let is_outermost = !unfinished.borrow().contains_key(&fiber);
    unfinished.borrow_mut().entry(fiber).or_default();
    let result = vm.contain_panic(|| super::statements(vm, module, body, Settings { soft_scope: false, ..settings }));
    unfinished.borrow_mut().entry(fiber).or_default().push(module);
    let ready = if is_outermost { unfinished.borrow_mut().remove(&fiber).unwrap_or_default() } else { Vec::new() };
    result?;
    for module in ready {
        if let Some(Meaning::Constant(init)) = vm.meaning(vm.binding_of(module, vm.symbol("__init__"))) {
            vm.advance_to_latest_world();
            vm.call(&[init]).map_err(at_module)?;
        }
    }
    Ok(Value::module(module))
}

/// Gives a program's module its `eval` and `include`, unless it has them.
pub fn add_own_functions(vm: &Vm, module: ModuleId) {
    if vm.properties(module).is_built_in || vm.module(module).is_bare.get() {
        return;
    }
    for word in ["eval", "include"] {
        let name = vm.symbol(word);
        let binding = vm.binding_of(module, name);
        if vm.meaning(binding).is_none() {
            let function = vm.new_function(name, module);
            let signature = vm.types.signature(&[], &[function.ty(), Type::ANY]);
            let body = super::lazy_body(0, Rc::new(()), move |vm| passing_module(vm, module, name));
            vm.add_ageless_method(Method { primitive: false, ..Method::native(name, module, signature, body) });
            vm.set_meaning(binding, Meaning::Constant(function));
        }
    }
}

/// `name(x) = Base.name(module, x)`.
fn passing_module(vm: &Vm, module: ModuleId, name: Symbol) -> Outcome<Ir> {
    let mut ir = Ir::new(Origin { name, module, kind: OriginKind::Hidden });
    let [_, argument] = [(); 2].map(|()| ir.add_param(Block::ENTRY, None));
    let function = ir.push(Block::ENTRY, Op::Global(vm.binding_of(ModuleId::BASE, name)), &[], Span::NONE);
    let args = [function.into(), Operand::Const(Value::module(module)), argument.into()];
    let result = ir.push(Block::ENTRY, Op::call(Reach::Quiet), &args, Span::NONE);
    ir.finish(Block::ENTRY, Exit::Return(result.into()), Span::NONE);
    Ok(ir)
}

pub fn import_or_export(vm: &Vm, module: ModuleId, node: &Node) -> Outcome<()> {
    let importer = Importer { vm, module, statement: node, extendable: node.is_expr(Head::Import) };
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
        let found = vm.library_module(name).or_else(|| (name == vm.module(vm.main).name).then_some(vm.main));
        found.ok_or_else(|| {
            let own = matches!(vm.meaning(vm.binding_of(self.module, name)), Some(Meaning::Constant(value)) if value.as_module().is_some());
            let name = vm.text(name);
            let keyword = self.statement.head().map_or("", Head::name);
            vm.argument_error(match own {
                true => format!("there is no package {name}; for the module of that name, write `{keyword} .{name}`"),
                false => format!("the package {name} is not part of Fourtrack, which cannot install packages"),
            })
        })
    }

    /// Imports `path` or `path as name`.
    fn import(&self, from: Option<ModuleId>, item: &Node) -> Outcome<()> {
        let vm = self.vm;
        let (source, alias) = match item.args_of(Head::As) {
            Some([path, alias]) => (self.follow(from, path)?, Some(self.symbol(alias)?)),
            _ => (self.follow(from, item)?, None),
        };
        let target = vm.binding_of(self.module, alias.unwrap_or(vm.binding(source).name));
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
            None if !vm.properties(self.module).is_lazy
                && vm.properties(vm.binding(source).module).is_lazy
                && resolved(source)? == Resolved::Undefined =>
            {
                return vm.global(source).map(drop);
            }
            None | Some(Meaning::Import { .. }) => {
                vm.set_meaning(target, Meaning::Import { from: source, extendable: self.extendable })
            }
        }
        Ok(())
    }
}
