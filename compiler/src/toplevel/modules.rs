//! Defines modules, and runs their `__init__`.

use std::cell::RefCell;
use std::rc::Rc;

use fourtrack_lang::{Head, Literal, Node, Span};
use fourtrack_runtime::ir::{Block, Exit, Ir, Op, Operand, Origin, OriginKind, Reach};
use fourtrack_runtime::{Meaning, Method, ModuleId, Outcome, Symbol, Type, Value};
use rustc_hash::FxHashMap;

use super::globals::define_constant;
use super::{Settings, note_place};
use crate::Vm;
use crate::syntax::malformed;

/// For each fiber that is defining a module: the inner ones whose `__init__` waits for that to be complete.
#[derive(Default)]
pub(crate) struct UnfinishedModules(RefCell<FxHashMap<usize, Vec<ModuleId>>>);

pub fn define(vm: &Vm, parent: ModuleId, node: &Node, settings: Settings) -> Outcome<Value> {
    let [standard, name, body] = node.args() else { return Err(malformed(vm, node)) };
    let name = vm.symbol(name.as_symbol().filter(|_| body.is_expr(Head::Block)).ok_or_else(|| malformed(vm, node))?);
    let is_package = vm.module(parent).holds_package.get();
    let module = super::reloading::module_to_reopen(vm, parent, name)
        .unwrap_or_else(|| vm.new_module(name, (!is_package).then_some(parent)));
    let at_module = |thrown| note_place(vm, parent, node.span, thrown);
    define_constant(vm, vm.binding_of(parent, name), Value::module(module)).map_err(at_module)?;
    vm.module(module).is_bare.set(standard.as_literal() == Some(&Literal::Bool(false)));
    add_own_functions(vm, module);

    let unfinished = &vm.unfinished_modules.0;
    let fiber = vm.fiber_identity();
    // A package is initialized before the module that uses it goes on.
    let is_outermost = is_package || !unfinished.borrow().contains_key(&fiber);
    let outer = if is_outermost { unfinished.borrow_mut().insert(fiber, Vec::new()) } else { None };
    let result = vm.contain_panic(|| super::statements(vm, module, body, Settings { soft_scope: false, ..settings }));
    unfinished.borrow_mut().entry(fiber).or_default().push(module);
    let ready = if is_outermost { unfinished.borrow_mut().remove(&fiber).unwrap_or_default() } else { Vec::new() };
    unfinished.borrow_mut().extend(outer.map(|waiting| (fiber, waiting)));
    result?;
    for module in ready {
        if let Some(Meaning::Constant(init)) = vm.meaning(vm.binding_of(module, vm.symbol("__init__"))) {
            vm.advance_to_latest_world();
            vm.call(&[vm.base("initialize_module")?, Value::module(module), init]).map_err(at_module)?;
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
            let body = super::lazy_body(0, Rc::new(()), move |vm, _| passing_module(vm, module, name));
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
