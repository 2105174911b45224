//! Asks the method tables which hooks an overlay has, and which overlays see a call.

use std::cell::RefCell;
use std::rc::Rc;

use fourtrack_runtime::ir::Reach;
use fourtrack_runtime::types::Role;
use fourtrack_runtime::{Dispatch, MethodId, ModuleId, Outcome, Thrown, Type, Value, World};
use rustc_hash::FxHashMap;

use crate::Vm;
use crate::calls::Parts;
use crate::specialize::{SpecializationId, Worlds};

/// Whether a method of this name extends a hook, if its first parameter is an overlay.
pub(crate) fn is_hook(name: &str) -> bool {
    CALL_HOOKS.contains(&name) || COMPILE_TIME_HOOKS.contains(&name)
}

const CALL_HOOKS: [&str; 3] = ["prehook", "overdub", "posthook"];
const COMPILE_TIME_HOOKS: [&str; 9] = [
    "transform",
    "allow_transform",
    "optimize",
    "tier",
    "show_after_inference",
    "show_after_optimization",
    "debug",
    "wrapper_type",
    "intercept_primitive",
];

/// The methods that each hook has for each type of overlay.
#[derive(Default)]
pub(super) struct Cache(RefCell<FxHashMap<(&'static str, Type), KnownMethods>>);

type KnownMethods = (Rc<[MethodId]>, Worlds);

/// Which of its call hooks an overlay has for one call.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct CallHooks {
    pub prehook: bool,
    pub overdub: bool,
    pub posthook: bool,
}

impl Vm {
    pub(super) fn hook(&self, name: &str) -> Outcome<Value> {
        self.library_constant(ModuleId::OVERLAYS, name)
    }

    pub(crate) fn is_overdub(&self, callee: Type) -> Outcome<bool> {
        Ok(self.hook("overdub")?.ty() == callee)
    }

    /// The plumbing that runs the hooks of the innermost overlay that has some for this call, if any has.
    pub(crate) fn hooks_around(
        &self,
        types: &[Type],
        reach: Reach,
        method: Option<MethodId>,
        world: World,
    ) -> Outcome<Option<SpecializationId>> {
        let parts = Parts::of_types(self, types);
        let Some(&context) = parts.context else { return Ok(None) };
        let active = &self.stack_of(context).active;
        let from_library = method.is_none_or(|method| self.is_library(self.method(method).module));
        let is_closure =
            self.types.name_of(types[0]).is_some_and(|name| self.types.declaration(name).role == Role::Closure);
        let watching = match reach {
            Reach::Outer(count) => usize::from(count),
            Reach::Hook => 0,
            Reach::Quiet if from_library => 0,
            _ if from_library && is_closure && method.is_some() || self.is_machinery(types[0])? => 0,
            Reach::Seen | Reach::Quiet => active.len(),
        };
        for (index, (layer, ())) in active[..watching].iter().enumerate().rev() {
            // Its hooks run under the overlays further out, and so don't see their wrappers.
            let hooks =
                self.call_hooks(layer.ty, &self.unwrapped(parts.positional, &active[..index], world)?, world)?;
            if hooks != CallHooks::default() {
                return self.hooked_call(types, index, hooks, world).map(Some);
            }
        }
        Ok(None)
    }

    /// Whether the overlays of a context leave a call of this primitive alone, whatever its arguments are.
    pub(crate) fn is_unobserved(&self, callee: Type, reach: Reach, context: Type, world: World) -> Outcome<bool> {
        for &(layer, ()) in &self.stack_of(context).active {
            for name in ["wrapper_type", "intercept_primitive"] {
                if !self.hook_methods(name, layer.ty, world)?.is_empty() {
                    return Ok(false);
                }
            }
            for name in CALL_HOOKS.into_iter().filter(|_| reach != Reach::Quiet) {
                let head =
                    [self.hook(name)?.ty(), layer.ty].into_iter().chain((name == "posthook").then_some(Type::ANY));
                let calls =
                    self.types.tuple(&head.chain([callee, self.types.vararg(Type::ANY, None)]).collect::<Vec<_>>());
                if self
                    .hook_methods(name, layer.ty, world)?
                    .iter()
                    .any(|&it| self.types.may_overlap(calls, self.method(it).signature))
                {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    /// No overlay sees the calls to hooks or to `recurse`.
    fn is_machinery(&self, callee: Type) -> Outcome<bool> {
        let name = self.types.name_of(callee).map(|name| self.text(self.types.declaration(name).name));
        let name = name.filter(|name| CALL_HOOKS.contains(name) || ["recurse", "fallback"].contains(name));
        Ok(name.map(|name| self.hook(name)).transpose()?.is_some_and(|function| function.ty() == callee))
    }

    fn call_hooks(&self, overlay: Type, call: &[Type], world: World) -> Outcome<CallHooks> {
        let applies = |name: &'static str| {
            if self.hook_methods(name, overlay, world)?.is_empty() {
                return Ok(false);
            }
            Ok(match self.dispatch(&[&[self.hook(name)?.ty(), overlay], call].concat(), false, world)? {
                Dispatch::Found(found) => !self.is_default_hook(found.method),
                Dispatch::NoMethod => false,
                Dispatch::Ambiguous(_) => true,
            })
        };
        // The result's type isn't known yet, so any method that might fit counts. The default does nothing.
        let after = [&[self.hook("posthook")?.ty(), overlay, Type::ANY], call].concat();
        let might_fit =
            |&method: &MethodId| self.types.may_overlap(self.types.tuple(&after), self.method(method).signature);
        let posthook = self.hook_methods("posthook", overlay, world)?.iter().any(might_fit);
        Ok(CallHooks { prehook: applies("prehook")?, overdub: applies("overdub")?, posthook })
    }

    /// The declared type of a hook method's first parameter.
    fn overlay_type_of(&self, method: MethodId) -> Type {
        let (vars, params) = self.types.signature_params(self.method(method).signature);
        params
            .get(1)
            .filter(|&&param| !self.types.is_vararg(param))
            .map_or(Type::ANY, |&param| self.types.close(&vars, param))
    }

    pub(super) fn is_default_hook(&self, method: MethodId) -> bool {
        self.method(method).module == ModuleId::OVERLAYS && self.overlay_type_of(method) == Type::OVERLAY
    }

    /// The methods of a hook that are for this type of overlay, without the defaults.
    pub(super) fn hook_methods(&self, name: &'static str, overlay: Type, world: World) -> Outcome<Rc<[MethodId]>> {
        let cache = &self.overlays.hook_methods.0;
        if let Some((methods, _)) = cache.borrow().get(&(name, overlay)).filter(|(_, worlds)| worlds.reach(self, world))
        {
            return Ok(methods.clone());
        }
        let mut methods = self.methods_starting_with(self.hook(name)?.ty(), &[overlay], world)?;
        methods.retain(|&method| {
            !self.is_default_hook(method) && self.types.is_subtype(overlay, self.overlay_type_of(method))
        });
        let methods: Rc<[MethodId]> = methods.into();
        cache.borrow_mut().insert((name, overlay), (methods.clone(), Worlds::only(world)));
        Ok(methods)
    }

    /// Whether a compile-time hook can tell one overlay of this type from another.
    pub(super) fn is_cached_per_value(&self, overlay: Type, world: World) -> Outcome<bool> {
        if self.singleton(overlay).is_some() {
            return Ok(false);
        }
        for name in COMPILE_TIME_HOOKS {
            let methods = self.hook_methods(name, overlay, world)?;
            for &method in methods.iter().filter(|&&method| !methods.iter().any(|&other| self.overrides(other, method)))
            {
                if self.uses_argument(method, 1)? {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// Whether one method of a hook is for a narrower type of overlay than another, and otherwise takes the same.
    fn overrides(&self, method: MethodId, other: MethodId) -> bool {
        let [narrow, wide] = [method, other].map(|method| self.overlay_type_of(method));
        let rest = |method: MethodId| self.types.signature_params(self.method(method).signature).1.get(2..);
        rest(method) == rest(other) && self.types.is_subtype(narrow, wide) && !self.types.is_subtype(wide, narrow)
    }

    /// Whether a method may look at the argument with this index. The callee has index 0.
    pub(super) fn uses_argument(&self, method: MethodId, index: usize) -> Outcome<bool> {
        let Some(ir) = self.method(method).ir(self)? else { return Ok(true) };
        let packed = self.method(method).variadic && index + 1 >= ir.params().len();
        Ok(packed || ir.use_counts()[ir.params()[index]] > 0)
    }

    #[cold]
    pub(crate) fn hook_lacks_keywords(&self, args: &[Value]) -> Thrown {
        let (overlay, callee) = (self.type_text(args[1].ty()), self.brief_text(args[2]));
        let message = format!(
            "`{callee}` was called with keywords, but the `overdub` of {overlay} for it declares none: add `; kw...` to it"
        );
        self.throw_message("OverlayError", message)
    }
}
