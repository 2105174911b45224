//! Top-level evaluation: runs a program's statements one by one, and loads the library's declarations.

mod check;
mod closures;
mod constructors;
mod direct;
mod docstrings;
mod generated;
mod globals;
mod imports;
mod loading;
mod methods;
mod modules;
mod primitives;
mod reloading;
mod types;

use std::rc::Rc;

use fourtrack_lang::{Head, Node, Span};
use fourtrack_runtime::ir::{Ir, Origin, OriginKind};
use fourtrack_runtime::metadata::Traceable;
use fourtrack_runtime::{Body, Closure, Marks, ModuleId, Outcome, RootSet, Thrown, Value};

pub use check::{Finding, Origin as NameOrigin, Surroundings, check};
pub(crate) use closures::closure_type;
pub use constructors::add_default_constructors;
pub(crate) use docstrings::Docstrings;
pub use docstrings::{add_docstring, docstrings};
pub use globals::declare_function;
pub use loading::load;
pub(crate) use methods::{Pending, methods_handle};
pub(crate) use modules::UnfinishedModules;
pub(crate) use primitives::*;
pub(crate) use reloading::Scripts;
pub use reloading::{as_script, reload};
pub(crate) use types::TypePlan;

use crate::expand::expand;
use crate::interp::interpret;
use crate::lower::tree::{FunctionId, TOP_LEVEL, Unit, VariableId};
use crate::lower::{self, Environment};
use crate::overlay::marks_under;
use crate::resolve::specialize_top_level;
use crate::{Stage, Vm};

#[derive(Clone, Copy, Default)]
pub struct Settings {
    /// The overlays that the code runs under.
    pub context: Option<Value>,
    /// Loops at top level assign the globals that exist, as in the REPL.
    pub soft_scope: bool,
}

/// Evaluates code in a module. Each statement runs in the latest world, and the caller keeps its own.
pub fn eval(vm: &Vm, module: ModuleId, node: &Node, settings: Settings) -> Outcome<Value> {
    vm.check_not_hosts(module, || "evaluate code there".to_owned())?;
    modules::add_own_functions(vm, module);
    vm.in_world(vm.latest_world(), || statement(vm, module, node, settings))
}

fn statement(vm: &Vm, module: ModuleId, node: &Node, settings: Settings) -> Outcome<Value> {
    vm.check_stack()?;
    vm.advance_to_latest_world();
    let mut memory = vm.limits().reservation();
    let node = &*expand(vm, module, node, &mut memory)?;
    match node.head() {
        Some(Head::Toplevel) => statements(vm, module, node, settings),
        Some(Head::Module) => modules::define(vm, module, node, settings),
        Some(Head::Import | Head::Using | Head::Export | Head::Public) => {
            imports::import_or_export(vm, module, node, imports::MissingName::Warning)
                .map_err(|thrown| note_place(vm, module, node.span, thrown))?;
            Ok(Value::NOTHING)
        }
        _ => {
            let unit = Rc::new(lower::analyze(vm, module, node, settings.soft_scope)?);
            run(vm, &unit, TOP_LEVEL, &[], settings.context)
        }
    }
}

fn statements(vm: &Vm, module: ModuleId, block: &Node, settings: Settings) -> Outcome<Value> {
    let release_local_roots = vm.local_releaser();
    block.statements().try_fold(Value::NOTHING, |_, node| {
        release_local_roots();
        vm.run_finalizers()?;
        statement(vm, module, node, settings)
    })
}

/// Runs a statement or a signature, which may read the variables in `inputs`.
fn run(
    vm: &Vm,
    unit: &Rc<Unit>,
    function: FunctionId,
    inputs: &[(VariableId, Value)],
    context: Option<Value>,
) -> Outcome<Value> {
    let may_call = context.is_none() && (function != TOP_LEVEL || vm.properties(unit.module).hides_frames);
    let marks = marks_under(vm, context.map(Value::ty).as_slice(), unit.module)?;
    if marks == Marks::Without && direct::can_evaluate(unit, function, may_call) {
        vm.advance_to_latest_world();
        return direct::evaluate(vm, unit, function, inputs);
    }
    let ir = lower::emit(vm, unit, function, Environment::Values(inputs), marks)?;
    vm.advance_to_latest_world();
    run_top_level(vm, ir, context)
}

/// Runs top-level code, whose one parameter is unused, in the running world and under an overlay context.
fn run_top_level(vm: &Vm, ir: Ir, context: Option<Value>) -> Outcome<Value> {
    let args: Vec<Value> = [Value::NOTHING].into_iter().chain(context).collect();
    let _roots = RootSet::of(vm, &args);
    let specialization = specialize_top_level(vm, ir, &args)?;
    vm.stats.time(Stage::Run, || interpret(vm, &specialization, &vm.frame_of(&args, specialization.frame_size)?))
}

/// A method's body that is lowered at its first call, from a tree of so many terms.
/// `captured` is what `lower` refers to, apart from the method's own module, name, place and signature.
fn lazy_body(terms: usize, captured: Rc<dyn Traceable>, lower: impl Fn(&Vm, Marks) -> Outcome<Ir> + 'static) -> Body {
    Body::lazy(terms, Closure { captured, run: Box::new(move |rt, marks| lower(&rt.executor_as(), marks)) })
}

/// Puts a frame in the trace for top-level code that has no IR.
fn note_place(vm: &Vm, module: ModuleId, span: Span, thrown: Thrown) -> Thrown {
    vm.unwind_through([(Origin { name: vm.symbol("top-level scope"), module, kind: OriginKind::TopLevel }, span)]);
    thrown
}
