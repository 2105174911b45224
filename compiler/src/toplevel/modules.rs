//! `module`, `using`, `import` and `export`.

use std::cell::{Cell, RefCell};

use fourtrack_lang::{Head, Literal, Node, Span};
use fourtrack_runtime::ir::{Block, Exit, Ir, Op, Operand, Origin, OriginKind, Reach};
use fourtrack_runtime::{BindingId, Body, Meaning, Method, ModuleId, Outcome, Resolved, Runtime, Symbol, Type, Value};

use super::globals::{define_constant, qualified_name};
use super::{Settings, note_place};
use crate::syntax::{embedded_value, malformed};

/// The modules whose `__init__` waits for the outermost module to be complete.
#[derive(Default)]
struct Unfinished {
    depth: Cell<usize>,
    waiting: RefCell<Vec<ModuleId>>,
}

pub fn define(rt: &Runtime, parent: ModuleId, node: &Node, settings: Settings) -> Outcome<Value> {
    let [standard, name, body] = node.args() else { return Err(malformed(rt, node)) };
    let name = rt.symbol(name.as_symbol().filter(|_| body.is_expr(Head::Block)).ok_or_else(|| malformed(rt, node))?);
    let module = rt.new_module(name, Some(parent));
    let at_module = |thrown| note_place(rt, parent, node.span, thrown);
    define_constant(rt, rt.binding_of(parent, name), Value::module(module)).map_err(at_module)?;
    rt.module(module).is_bare.set(standard.as_literal() == Some(&Literal::Bool(false)));
    add_own_functions(rt, module);

    let unfinished = rt.extension::<Unfinished>();
    let depth = unfinished.depth.replace(unfinished.depth.get() + 1);
    let settings = Settings { soft_scope: false, ..settings };
    let result = rt.without_suspension(|| super::statements(rt, module, body, settings));
    unfinished.depth.set(depth);
    unfinished.waiting.borrow_mut().push(module);
    let ready = if depth == 0 { unfinished.waiting.take() } else { Vec::new() };
    result?;
    for module in ready {
        if let Some(Meaning::Constant(init)) = rt.meaning(rt.binding_of(module, rt.symbol("__init__"))) {
            rt.advance_to_latest_world();
            rt.call(&[init]).map_err(at_module)?;
        }
    }
    Ok(Value::module(module))
}

/// Gives a program's module its `eval` and `include`, unless it has them.
pub fn add_own_functions(rt: &Runtime, module: ModuleId) {
    if rt.is_library(module) || rt.module(module).is_bare.get() {
        return;
    }
    for word in ["eval", "include"] {
        let name = rt.symbol(word);
        let binding = rt.binding_of(module, name);
        if rt.meaning(binding).is_none() {
            let function = rt.new_function(name, module);
            let signature = rt.types.signature(&[], &[function.ty(), Type::ANY]);
            let body = Body::lazy(0, move |rt| passing_module(rt, module, name));
            rt.add_ageless_method(Method { primitive: false, ..Method::native(name, module, signature, body) });
            rt.set_meaning(binding, Meaning::Constant(function));
        }
    }
}

/// `name(x) = Base.name(module, x)`.
fn passing_module(rt: &Runtime, module: ModuleId, name: Symbol) -> Outcome<Ir> {
    let mut ir = Ir::new(Origin { name, module, kind: OriginKind::Hidden });
    let [_, argument] = [(); 2].map(|()| ir.add_param(Block::ENTRY, None));
    let function = ir.push(Block::ENTRY, Op::Global(rt.binding_of(ModuleId::BASE, name)), &[], Span::NONE);
    let args = [function.into(), Operand::Const(Value::module(module)), argument.into()];
    let result = ir.push(Block::ENTRY, Op::call(Reach::Quiet), &args, Span::NONE);
    ir.finish(Block::ENTRY, Exit::Return(result.into()), Span::NONE);
    Ok(ir)
}

pub fn import_or_export(rt: &Runtime, module: ModuleId, node: &Node) -> Outcome<()> {
    let importer = Importer { rt, module, statement: node, extendable: node.is_expr(Head::Import) };
    for item in node.args() {
        match (node.head(), item.head().map(Head::name), item.args()) {
            (Some(Head::Export), ..) => rt.add_export(module, importer.symbol(item)?),
            (Some(Head::Public), ..) => rt.add_public(module, importer.symbol(item)?),
            (_, Some(":"), [path, names @ ..]) => {
                let from = importer.module_in(importer.follow(None, path)?)?;
                names.iter().try_for_each(|name| importer.import(Some(from), name))?;
            }
            (Some(Head::Using), ..) => {
                let used = importer.module_in(importer.follow(None, item)?)?;
                rt.add_using(module, used);
            }
            _ => importer.import(None, item)?,
        }
    }
    Ok(())
}

struct Importer<'a> {
    rt: &'a Runtime,
    module: ModuleId,
    statement: &'a Node,
    extendable: bool,
}

impl Importer<'_> {
    fn symbol(&self, node: &Node) -> Outcome<Symbol> {
        node.as_symbol().map(|name| self.rt.symbol(name)).ok_or_else(|| malformed(self.rt, self.statement))
    }

    fn module_in(&self, binding: BindingId) -> Outcome<ModuleId> {
        let rt = self.rt;
        rt.global(binding)?
            .as_module()
            .ok_or_else(|| rt.error(format!("invalid import path: {} is not a module", qualified_name(rt, binding))))
    }

    /// A module's own name for itself.
    fn own_name(&self, module: ModuleId) -> BindingId {
        self.rt.binding_of(module, self.rt.module(module).name)
    }

    /// The global that a path such as `..A.b` leads to, from the top or from a given module.
    fn follow(&self, from: Option<ModuleId>, path: &Node) -> Outcome<BindingId> {
        let rt = self.rt;
        let parts = path.args_of(Head::Dot).unwrap_or_default();
        let dots = parts.iter().take_while(|part| part.is_symbol(".")).count();
        let [first, later @ ..] = &parts[dots..] else { return Err(malformed(rt, self.statement)) };
        let relative = (dots > 0).then(|| (1..dots).fold(self.module, |module, _| rt.module(module).parent));
        let start = match (from.or(relative), embedded_value(first).and_then(Value::as_module)) {
            (_, Some(module)) => self.own_name(module),
            (Some(module), _) => rt.binding_of(module, self.symbol(first)?),
            (None, _) => self.own_name(self.package(self.symbol(first)?)?),
        };
        later.iter().try_fold(start, |binding, part| Ok(rt.binding_of(self.module_in(binding)?, self.symbol(part)?)))
    }

    fn package(&self, name: Symbol) -> Outcome<ModuleId> {
        let rt = self.rt;
        let found = rt.library_module(name).or_else(|| (name == rt.module(rt.main).name).then_some(rt.main));
        found.ok_or_else(|| {
            let own = matches!(rt.meaning(rt.binding_of(self.module, name)), Some(Meaning::Constant(value)) if value.as_module().is_some());
            let (name, keyword) = (rt.text(name), self.statement.head().map_or("", Head::name));
            rt.argument_error(match own {
                true => format!("there is no package {name}; for the module of that name, write `{keyword} .{name}`"),
                false => format!("the package {name} is not part of Fourtrack, which cannot install packages"),
            })
        })
    }

    /// Imports `path` or `path as name`.
    fn import(&self, from: Option<ModuleId>, item: &Node) -> Outcome<()> {
        let rt = self.rt;
        let (source, alias) = match item.args_of(Head::As) {
            Some([path, alias]) => (self.follow(from, path)?, Some(self.symbol(alias)?)),
            _ => (self.follow(from, item)?, None),
        };
        let target = rt.binding_of(self.module, alias.unwrap_or(rt.binding(source).name));
        let resolved = |binding| rt.resolve(binding, rt.latest_world());
        match rt.meaning_to_replace(target)? {
            _ if target == source => {}
            Some(Meaning::Import { extendable: false, .. }) if self.extendable => {
                rt.set_meaning(target, Meaning::Import { from: source, extendable: true });
            }
            Some(_) if resolved(target)? == resolved(source)? => {}
            Some(Meaning::Constant(_) | Meaning::Variable(_)) => {
                let (source, target) = (qualified_name(rt, source), qualified_name(rt, target));
                return Err(rt.error(format!("cannot import {source}: it conflicts with the existing {target}")));
            }
            None if !rt.is_library(self.module)
                && rt.is_library(rt.binding(source).module)
                && resolved(source)? == Resolved::Undefined =>
            {
                return rt.global(source).map(drop);
            }
            None | Some(Meaning::Import { .. }) => {
                rt.set_meaning(target, Meaning::Import { from: source, extendable: self.extendable })
            }
        }
        Ok(())
    }
}
