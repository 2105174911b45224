//! Lowering: from expanded syntax to the IR.
//!
//! 1. [`desugar`] reduces the syntax to the terms of [`tree`], and notes what each scope declares and assigns.
//! 2. [`scopes`] decides what each name means, and which definitions are closures.
//! 3. [`captures`] finds what closures and `@with` blocks share with the code around them, and what needs a box.
//! 4. [`labels`] checks each `@goto`.
//! 5. [`emit`] makes the IR of one function. Every fault in the code has been reported by then, so this can wait
//!    for the function's first call.

mod captures;
mod closure_names;
mod desugar;
mod emit;
mod labels;
mod scopes;
mod tracing;
pub mod tree;

use fourtrack_lang::Node;
use fourtrack_runtime::{BindingId, Meaning, ModuleId, Outcome, Symbol, Type};
use rustc_hash::FxHashSet;

pub use emit::{Environment, emit, finish};
pub(crate) use emit::{MARK_PRIMITIVES, SOURCE_MARK, drop_unused_marks};
use tree::Unit;

use crate::Vm;

/// Prepares one top-level statement, whose macros have been expanded.
pub fn analyze(vm: &Vm, module: ModuleId, node: &Node, soft_scope: bool) -> Outcome<Unit> {
    complete(vm, desugar::statement(vm, module, node)?, soft_scope)
}

/// Prepares the code that a generator has returned, as the body of a method with the parameters of `signature`.
/// Its definition is the unit's last.
pub fn analyze_generated(vm: &Vm, module: ModuleId, signature: &Node, body: &Node) -> Outcome<Unit> {
    complete(vm, desugar::generated_method(vm, module, signature, body)?, false)
}

fn complete(vm: &Vm, mut unit: Unit, soft_scope: bool) -> Outcome<Unit> {
    let soft_scope = soft_scope || unit.asks_for_soft_scope;
    scopes::resolve(vm, &mut unit, soft_scope)?;
    captures::analyze(vm, &mut unit)?;
    labels::check(vm, &mut unit)?;
    // A closure's methods may keep it for good.
    unit.terms.shrink_to_fit();
    unit.definitions.shrink_to_fit();
    unit.functions.shrink_to_fit();
    unit.scopes.shrink_to_fit();
    Ok(unit)
}

/// The names that `node` declares or assigns, in any of its scopes. Code that can't be lowered has none.
pub fn bound_names(vm: &Vm, module: ModuleId, node: &Node) -> Outcome<FxHashSet<Symbol>> {
    match desugar::statement(vm, module, node) {
        Ok(unit) => {
            Ok(unit.scopes.values().flat_map(|scope| scope.names.keys().chain(&scope.assigned)).copied().collect())
        }
        Err(thrown) => vm.discard_exception(thrown).map(|()| FxHashSet::default()),
    }
}

/// Whether a global is the usual `Any`, to which nothing needs converting.
fn means_any(vm: &Vm, binding: BindingId) -> bool {
    let is_other = matches!(vm.meaning(binding), Some(Meaning::Constant(own)) if own != vm.type_value(Type::ANY));
    vm.text(vm.binding(binding).name) == "Any" && !is_other
}
