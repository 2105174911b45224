//! Asks the method tables which hooks an overlay has, and which overlays see a call.

use std::cell::RefCell;
use std::rc::Rc;

use fourtrack_runtime::ir::Reach;
use fourtrack_runtime::types::Role;
use fourtrack_runtime::{Dispatch, Match, MethodId, ModuleId, Outcome, Thrown, Type, Value, World};
use rustc_hash::FxHashMap;

use super::context::stack_of;
use super::plumbing::hooked_call;
use super::transform::layers_of;
use super::wrappers::{call_interception, unwrapped};
use crate::Vm;
use crate::arguments::Parts;
use crate::code::{Assumptions, Fact, RecordingId, SpecializationId, Worlds, recording_for, unrecorded};

/// Whether a method of this name extends a hook, if its first parameter is an overlay.
pub(crate) fn is_hook(name: &str) -> bool {
    CALL_HOOKS.contains(&name) || COMPILE_TIME_HOOKS.contains(&name) || name == BRANCH_HOOK
}

const CALL_HOOKS: [&str; 3] = ["prehook", "overdub", "posthook"];
pub(super) const BRANCH_HOOK: &str = "branchhook";
const COMPILE_TIME_HOOKS: [&str; 11] = [
    "transform",
    "allow_transform",
    "optimize",
    "optimize_inlined",
    "intercept_call",
    "tier",
    "show_after_inference",
    "show_after_optimization",
    "debug",
    "wrapper_type",
    "intercept_primitive",
];

/// The methods that each hook has for each type of overlay.
#[derive(Default)]
pub(super) struct HookMethodCache(pub RefCell<FxHashMap<(&'static str, Type), KnownMethods>>);

pub(super) type KnownMethods = (Rc<[MethodId]>, Worlds);

/// Which of its call hooks an overlay has for one call.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct CallHooks {
    pub prehook: bool,
    pub overdub: bool,
    pub posthook: bool,
}

pub(super) fn hook_function(vm: &Vm, name: &str) -> Outcome<Value> {
    vm.library_constant(ModuleId::OVERLAYS, name)
}

pub(crate) fn is_overdub(vm: &Vm, callee: Type) -> Outcome<bool> {
    Ok(hook_function(vm, "overdub")?.ty() == callee)
}

/// The plumbing that runs the hooks of the innermost overlay that has some for this call, if any has.
pub(crate) fn hooks_around(
    vm: &Vm,
    types: &[Type],
    reach: Reach,
    found: Option<&Match>,
    world: World,
) -> Outcome<Option<SpecializationId>> {
    let method = found.map(|found| found.method);
    let parts = Parts::of_types(vm, types);
    let Some(&context) = parts.context else { return Ok(None) };
    let active = &stack_of(vm, context).active;
    let declaration = vm.types.name_of(types[0]).map(|name| vm.types.declaration(name));
    let module = method.map(|method| vm.method(method).module);
    let module = module.or(declaration.map(|declaration| ModuleId::from_u32(declaration.module)));
    let from_library = module.is_none_or(|module| vm.properties(module).is_quiet);
    let is_closure = declaration.is_some_and(|declaration| declaration.role == Role::Closure);
    let reached = match reach {
        Reach::Outer(count) => usize::from(count),
        Reach::Hook => 0,
        _ if from_library && is_closure && method.is_some() || is_machinery(vm, types[0])? => 0,
        Reach::Seen | Reach::Quiet => active.len(),
    };
    let is_shown = reach != Reach::Quiet || !from_library;
    for (index, (layer, ())) in active[..reached].iter().enumerate().rev() {
        if is_shown {
            // Its hooks run under the overlays further out, and so don't see their wrappers.
            let hooks = call_hooks_of(vm, layer.ty, &unwrapped(vm, parts.positional, &active[..index], world)?, world)?;
            if hooks != CallHooks::default() {
                return hooked_call(vm, types, index, hooks, world).map(Some);
            }
        }
        if let Some(found) = found
            && let Some(intercepted) = call_interception(vm, types, index, found, world)?
        {
            return Ok(Some(intercepted));
        }
    }
    Ok(None)
}

/// Whether the overlays of a context leave a call of this primitive alone, whatever its arguments are.
pub(crate) fn is_unobserved(vm: &Vm, callee: Type, reach: Reach, context: Type, world: World) -> Outcome<bool> {
    for &(layer, ()) in &stack_of(vm, context).active {
        for name in ["wrapper_type", "intercept_primitive"] {
            if !methods_of_hook(vm, name, layer.ty, world)?.is_empty() {
                return Ok(false);
            }
        }
        for name in CALL_HOOKS.into_iter().filter(|_| reach != Reach::Quiet) {
            let head =
                [hook_function(vm, name)?.ty(), layer.ty].into_iter().chain((name == "posthook").then_some(Type::ANY));
            let calls = vm.types.tuple(&head.chain([callee, vm.types.vararg(Type::ANY, None)]).collect::<Vec<_>>());
            // The quick test can't see that a parameter of the overlay's type names the function.
            let takes = |signature| {
                vm.types.may_overlap(calls, signature) && vm.types.intersect(calls, signature) != Type::BOTTOM
            };
            if methods_of_hook(vm, name, layer.ty, world)?.iter().any(|&it| takes(vm.method(it).signature)) {
                return Ok(false);
            }
        }
    }
    Ok(true)
}

/// No overlay sees the calls to hooks or to `recurse`.
fn is_machinery(vm: &Vm, callee: Type) -> Outcome<bool> {
    let name = vm.types.name_of(callee).map(|name| vm.text(vm.types.declaration(name).name));
    let name = name.filter(|name| CALL_HOOKS.contains(name) || ["recurse", "fallback"].contains(name));
    Ok(name.map(|name| hook_function(vm, name)).transpose()?.is_some_and(|function| function.ty() == callee))
}

fn call_hooks_of(vm: &Vm, overlay: Type, call: &[Type], world: World) -> Outcome<CallHooks> {
    let applies = |name: &'static str| {
        if methods_of_hook(vm, name, overlay, world)?.is_empty() {
            return Ok(false);
        }
        Ok(match vm.dispatch(&[&[hook_function(vm, name)?.ty(), overlay], call].concat(), false, world)? {
            Dispatch::Found(found) => !is_default_hook(vm, found.method),
            Dispatch::NoMethod => false,
            Dispatch::Ambiguous(_) => true,
        })
    };
    // The result's type isn't known yet, so any method that might fit counts. The default does nothing.
    let after = [&[hook_function(vm, "posthook")?.ty(), overlay, Type::ANY], call].concat();
    let might_fit = |&method: &MethodId| vm.types.may_overlap(vm.types.tuple(&after), vm.method(method).signature);
    let posthook = methods_of_hook(vm, "posthook", overlay, world)?.iter().any(might_fit);
    Ok(CallHooks { prehook: applies("prehook")?, overdub: applies("overdub")?, posthook })
}

/// The declared type of a hook method's first parameter.
fn overlay_type_of(vm: &Vm, method: MethodId) -> Type {
    let (vars, params) = vm.types.signature_params(vm.method(method).signature);
    params.get(1).filter(|&&param| !vm.types.is_vararg(param)).map_or(Type::ANY, |&param| vm.types.close(&vars, param))
}

pub(super) fn is_default_hook(vm: &Vm, method: MethodId) -> bool {
    vm.method(method).module == ModuleId::OVERLAYS && overlay_type_of(vm, method) == Type::OVERLAY
}

/// The methods of a hook that are for this type of overlay, without the defaults.
pub(crate) fn methods_of_hook(vm: &Vm, name: &'static str, overlay: Type, world: World) -> Outcome<Rc<[MethodId]>> {
    let cache = &vm.overlays.hook_methods.0;
    if let Some((methods, _)) = cache.borrow().get(&(name, overlay)).filter(|(_, worlds)| worlds.reach(vm, world)) {
        return Ok(methods.clone());
    }
    let mut methods = unrecorded(vm, || vm.methods_starting_with(hook_function(vm, name)?.ty(), &[overlay], world))?;
    methods.retain(|&method| !is_default_hook(vm, method) && vm.types.is_subtype(overlay, overlay_type_of(vm, method)));
    let methods: Rc<[MethodId]> = methods.into();
    cache.borrow_mut().insert((name, overlay), (methods.clone(), Worlds::only(world)));
    Ok(methods)
}

/// The recording for the runs of an overlay's compile-time hooks. It ends when one of them gets another method.
pub(super) fn recording_of_hooks(vm: &Vm, overlay: Type, world: World) -> Outcome<RecordingId> {
    let fact = |hook| Ok(Fact::HookMethods(hook, overlay, methods_of_hook(vm, hook, overlay, world)?));
    recording_for(vm, overlay, world, || COMPILE_TIME_HOOKS.into_iter().chain([BRANCH_HOOK]).map(fact).collect())
}

/// Makes the code for a call depend on the compile-time hooks of its overlays, and on all that those look up.
pub(crate) fn rely_on_hooks(vm: &Vm, types: &[Type], assumptions: &Assumptions, world: World) -> Outcome<()> {
    for &(layer, ()) in layers_of(vm, types) {
        assumptions.add(Fact::Recording(recording_of_hooks(vm, layer.ty, world)?));
    }
    Ok(())
}

/// Whether a compile-time hook can tell one overlay of this type from another.
pub(super) fn is_cached_per_value(vm: &Vm, overlay: Type, world: World) -> Outcome<bool> {
    if vm.singleton(overlay).is_some() {
        return Ok(false);
    }
    for name in COMPILE_TIME_HOOKS {
        let methods = methods_of_hook(vm, name, overlay, world)?;
        for &method in methods.iter().filter(|&&method| !methods.iter().any(|&other| overrides(vm, other, method))) {
            if uses_argument(vm, method, 1)? {
                return Ok(true);
            }
        }
    }
    Ok(false)
}

/// Whether one method of a hook is for a narrower type of overlay than another, and otherwise takes the same.
fn overrides(vm: &Vm, method: MethodId, other: MethodId) -> bool {
    let [narrow, wide] = [method, other].map(|method| overlay_type_of(vm, method));
    let rest = |method: MethodId| vm.types.signature_params(vm.method(method).signature).1.get(2..);
    rest(method) == rest(other) && vm.types.is_subtype(narrow, wide) && !vm.types.is_subtype(wide, narrow)
}

/// Whether a method may look at the argument with this index. The callee has index 0.
pub(super) fn uses_argument(vm: &Vm, method: MethodId, index: usize) -> Outcome<bool> {
    let Some(ir) = vm.method(method).ir(vm)? else { return Ok(true) };
    let packed = vm.method(method).variadic && index + 1 >= ir.params().len();
    Ok(packed || ir.use_counts()[ir.params()[index]] > 0)
}

#[cold]
pub(crate) fn hook_lacks_keywords(vm: &Vm, args: &[Value]) -> Thrown {
    let overlay = vm.type_text(args[1].ty());
    let callee = vm.brief_text(args[2]);
    let message = format!(
        "`{callee}` was called with keywords, but the `overdub` of {overlay} for it declares none: add `; kw...` to it"
    );
    vm.throw_message("OverlayError", message)
}
