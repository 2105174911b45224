//! The hooks that steer the compiler: `optimize`, `tier`, and those that ask to see its stages.

use std::cell::RefCell;

use fourtrack_runtime::ir::{self, Annotations, Ir, OriginKind};
use fourtrack_runtime::types::TypeName;
use fourtrack_runtime::{MethodId, ModuleId, Outcome, Type};
use rustc_hash::{FxHashMap, FxHashSet};

use super::context::stack_of;
use super::hooks::methods_of_hook;
use super::transform::{
    ask_hook, call_compile_time_hook, describe, draft_with_argument_types, layers_of, note_compiling, print_note,
    run_code_hook,
};
use super::{Compiler, Subject};
use crate::code::{Assumptions, Specialization, Worlds, fold_globals, has_loop_hint};
use crate::{Tier, Vm};

type OptimizedCall = (Option<MethodId>, Box<[Type]>);

#[derive(Default)]
pub(super) struct Steering {
    /// The calls whose `optimize` hooks are running.
    optimizing: RefCell<FxHashSet<OptimizedCall>>,
    pub tiers: RefCell<FxHashMap<Type, (Option<Tier>, Worlds)>>,
}

/// Whether an overlay that applies to a call's code has a method of this hook.
pub(crate) fn has_hook(vm: &Vm, types: &[Type], hook: &'static str) -> Outcome<bool> {
    for &(layer, ()) in layers_of(vm, types) {
        if !methods_of_hook(vm, hook, layer.ty, vm.world())?.is_empty() {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Applies the overlays' `optimize` hooks, in the running world. `subject` has a context.
pub(crate) fn apply_optimizations(vm: &Vm, ir: Ir, subject: &Subject, assumptions: &Assumptions) -> Outcome<Ir> {
    let has_hooks = has_hook(vm, &subject.types, "optimize")? || has_hook(vm, &subject.types, "optimize_inlined")?;
    if !has_hooks || stack_of(vm, subject.types[subject.types.len() - 1]).is_for_typing {
        return Ok(ir);
    }
    let key = (subject.method(), subject.types.clone());
    let origin = ir.origin;
    // Inference can come back here through a `@without`. It takes an error to mean that it knows nothing.
    if !vm.overlays.steering.optimizing.borrow_mut().insert(key.clone()) {
        return Err(vm.throw_message(
            "OverlayError",
            format!("{} was called while it was being optimized", describe(vm, origin, subject)),
        ));
    }
    let outcome = run_optimize_hooks(vm, ir, subject, assumptions);
    vm.overlays.steering.optimizing.borrow_mut().remove(&key);
    outcome.map_err(|thrown| note_compiling(vm, thrown, origin, subject))
}

fn run_optimize_hooks(vm: &Vm, mut ir: Ir, subject: &Subject, assumptions: &Assumptions) -> Outcome<Ir> {
    for (index, &(layer, ())) in layers_of(vm, &subject.types).iter().enumerate().rev() {
        if !methods_of_hook(vm, "optimize", layer.ty, vm.world())?.is_empty() {
            ir = run_code_hook(vm, "optimize", index, draft_with_argument_types(vm, ir, subject).inferred_on_demand())?;
            fold_globals(vm, &mut ir, assumptions, vm.world())?;
        }
    }
    for (index, &(layer, ())) in layers_of(vm, &subject.types).iter().enumerate().rev() {
        if !methods_of_hook(vm, "optimize_inlined", layer.ty, vm.world())?.is_empty() {
            let as_written = || draft_with_argument_types(vm, ir.clone(), subject).inferred_on_demand();
            let draft = vm.inlined_method(ir.clone(), subject)?.unwrap_or_else(as_written);
            ir = run_code_hook(vm, "optimize_inlined", index, draft)?;
            fold_globals(vm, &mut ir, assumptions, vm.world())?;
        }
    }
    Ok(ir)
}

/// Whether this code has a hint that only machine code can follow, and is the program's or gets one of its functions.
pub(crate) fn asks_for_machine_code(vm: &Vm, Specialization { ir, types, .. }: &Specialization) -> bool {
    let gets_function = || types.iter().any(|&ty| holds_program_function(vm, ty, DEEPEST_WRAPPER));
    has_loop_hint(ir) && (!vm.properties(ir.origin.module).hides_frames || gets_function())
}

/// A function may be an item of a tuple in a broadcast within another.
const DEEPEST_WRAPPER: usize = 4;

fn holds_program_function(vm: &Vm, ty: Type, depth: usize) -> bool {
    let Some(name) = vm.types.name_of(ty).filter(|&name| name != TypeName::CONTEXT) else { return false };
    let module = ModuleId::from_u32(vm.types.declaration(name).module);
    !vm.properties(module).hides_frames && vm.types.is_subtype(ty, Type::FUNCTION)
        || depth > 0 && vm.types.params(ty).iter().any(|&param| holds_program_function(vm, param, depth - 1))
}

/// The tier that the overlays of a context insist on.
pub(crate) fn overlay_tier(vm: &Vm, context: Type) -> Outcome<Option<Tier>> {
    let cache = &vm.overlays.steering.tiers;
    let world = vm.world();
    if let Some(&(tier, _)) = cache.borrow().get(&context).filter(|(_, worlds)| worlds.reach(vm, world)) {
        return Ok(tier);
    }
    let mut tier = (vm.options.tier == Tier::Manual && has_hook(vm, &[context], "optimize")?).then_some(Tier::Jit);
    for &(layer, ()) in layers_of(vm, &[context]) {
        let Some(answer) = call_compile_time_hook(vm, "tier", layer, &[])? else { continue };
        tier = match answer.as_symbol().map(|name| vm.text(name)) {
            Some("auto") => tier,
            Some("interp") => Some(Tier::Interp),
            Some("jit") => Some(Tier::Jit),
            _ => {
                let overlay = vm.type_text(layer.ty);
                let answer = vm.brief_text(answer);
                let message = format!("the `tier` of {overlay} must be `:auto`, `:interp` or `:jit`, not {answer}");
                return Err(vm.throw_message("OverlayError", message));
            }
        };
    }
    cache.borrow_mut().insert(context, (tier, Worlds::only(world)));
    Ok(tier)
}

/// Prints the program's code after `"inference"` or `"optimization"`, if an overlay asks for that.
pub(crate) fn show_stage(
    vm: &Vm,
    hook: &'static str,
    specialization: &Specialization,
    ir: &Ir,
    types: &dyn Annotations,
) -> Outcome<()> {
    let origin = specialization.ir.origin;
    let Some(context) = specialization
        .context
        .filter(|_| !vm.properties(origin.module).hides_frames && origin.kind != OriginKind::Hidden)
    else {
        return Ok(());
    };
    for &(layer, ()) in layers_of(vm, &[context]) {
        if ask_hook(vm, hook, layer, &[])? {
            let subject = Subject { found: None, types: specialization.types.clone() };
            let stage = hook.trim_start_matches("show_after_");
            let name = match specialization.inherited_profile {
                Some(_) => format!("a running loop in `{}`", vm.text(origin.name)),
                None => describe(vm, origin, &subject),
            };
            return print_note(vm, &format!("{name} after {stage}:\n{}", ir::print(vm, ir, types)));
        }
    }
    Ok(())
}
