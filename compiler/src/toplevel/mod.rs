//! Top-level evaluation: runs a program's statements one by one, and loads the library's declarations.

mod check;
mod closures;
mod constructors;
mod direct;
mod docstrings;
mod generated;
mod globals;
mod loading;
mod methods;
mod modules;
mod primitives;
mod types;

use std::rc::Rc;

use fourtrack_lang::{Head, Node, Span};
use fourtrack_runtime::ir::{Origin, OriginKind};
use fourtrack_runtime::{ModuleId, Outcome, Runtime, Thrown, Value};

pub use check::{Fault, check};
pub(crate) use closures::closure_type;
pub use constructors::add_default_constructors;
pub use docstrings::{add_docstring, docstrings};
pub use globals::declare_function;
pub use loading::load;
pub(crate) use methods::methods_handle;
pub(crate) use primitives::*;
pub(crate) use types::TypePlan;

use crate::expand::expand;
use crate::lower::tree::{FunctionId, TOP_LEVEL, Unit, VariableId};
use crate::lower::{self, Environment};

#[derive(Clone, Copy, Default)]
pub struct Settings {
    /// The overlays that the code runs under.
    pub context: Option<Value>,
    /// Loops at top level assign the globals that exist, as in the REPL.
    pub soft_scope: bool,
}

/// Evaluates code in a module. Each statement runs in the latest world, and the caller keeps its own.
pub fn eval(rt: &Runtime, module: ModuleId, node: &Node, settings: Settings) -> Outcome<Value> {
    modules::add_own_functions(rt, module);
    rt.in_world(rt.latest_world(), || statement(rt, module, node, settings))
}

fn statement(rt: &Runtime, module: ModuleId, node: &Node, settings: Settings) -> Outcome<Value> {
    rt.check_stack()?;
    rt.advance_to_latest_world();
    let mut memory = rt.limits().reservation();
    let node = &*expand(rt, module, node, &mut memory)?;
    match node.head() {
        Some(Head::Toplevel) => statements(rt, module, node, settings),
        Some(Head::Module) => modules::define(rt, module, node, settings),
        Some(Head::Import | Head::Using | Head::Export | Head::Public) => {
            modules::import_or_export(rt, module, node).map_err(|thrown| note_place(rt, module, node.span, thrown))?;
            Ok(Value::NOTHING)
        }
        _ => {
            let unit = Rc::new(lower::analyze(rt, module, node, settings.soft_scope)?);
            run(rt, &unit, TOP_LEVEL, &[], settings.context)
        }
    }
}

fn statements(rt: &Runtime, module: ModuleId, block: &Node, settings: Settings) -> Outcome<Value> {
    block.statements().try_fold(Value::NOTHING, |_, node| statement(rt, module, node, settings))
}

/// Runs a statement or a signature, which may read the variables in `inputs`.
fn run(
    rt: &Runtime,
    unit: &Rc<Unit>,
    function: FunctionId,
    inputs: &[(VariableId, Value)],
    context: Option<Value>,
) -> Outcome<Value> {
    let may_call = context.is_none() && (function != TOP_LEVEL || rt.is_library(unit.module));
    if direct::can_evaluate(unit, function, may_call) {
        rt.advance_to_latest_world();
        return direct::evaluate(rt, unit, function, inputs);
    }
    let ir = lower::emit(rt, unit, function, Environment::Values(inputs))?;
    rt.advance_to_latest_world();
    crate::run_top_level(rt, ir, context)
}

/// Puts a frame in the trace for top-level code that has no IR.
fn note_place(rt: &Runtime, module: ModuleId, span: Span, thrown: Thrown) -> Thrown {
    rt.unwind_through([(Origin { name: rt.symbol("top-level scope"), module, kind: OriginKind::TopLevel }, span)]);
    thrown
}
