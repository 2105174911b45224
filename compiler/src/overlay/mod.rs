//! Overlays, resolved statically.
//!
//! Under overlays each call has one more argument, a `Context`. Its type says which overlays are active, so code is
//! specialized on them like on any argument, and its fields are their values. Hooks, `recurse` and `@with` resolve to
//! small pieces of made-up IR, which no trace shows and the optimizer inlines.
//! The other layers pass the context on as an argument, and ask this module for hooks and for a tier.

mod context;
mod draft;
mod hooks;
mod host;
mod optimize;
mod plumbing;
mod remarks;
mod source;
mod transform;
mod wrappers;

use std::cell::Cell;

use fourtrack_runtime::ir::Ir;
use fourtrack_runtime::{Match, Outcome, Type, Value, World};

pub(crate) use context::{context_for_typing, has_overlays};
pub(crate) use draft::{Draft, PRIMITIVES as IR_PRIMITIVES, Typing, generated_body, trace_draft};
pub(crate) use hooks::{
    hook_lacks_keywords, hooks_around, is_hook, is_overdub, is_unobserved, methods_of_hook, rely_on_hooks,
};
pub(crate) use host::context_under;
pub(crate) use optimize::{apply_optimizations, asks_for_machine_code, has_hook, overlay_tier, show_stage};
pub(crate) use plumbing::{ENTER, MadePlumbing, PRIMITIVES, hook_call_head, plumbing_for};
pub(crate) use remarks::PRIMITIVES as REMARK_PRIMITIVES;
pub(crate) use source::marks_under;
pub(crate) use transform::{Subject, apply_transforms, draft_with_argument_types};
pub(crate) use wrappers::{dispatch_types, interception};

use crate::code::{SpecializationId, Target};

/// What overlays ask of the layers above. Hooks are scripts, so they must be compiled and run, and they may ask for types.
pub(crate) trait Compiler {
    fn specialize(&self, found: &Match, types: &[Type], world: World) -> Outcome<SpecializationId>;
    fn target_for(&self, found: &Match, types: &[Type], world: World) -> Outcome<Target>;
    fn call_target(&self, target: Target, args: &[Value]) -> Outcome<Value>;
    fn infer_types(&self, ir: Ir, subject: Option<&Subject>) -> Outcome<Typing>;
    fn inlined_method(&self, ir: Ir, subject: &Subject) -> Outcome<Option<Draft>>;
}

#[derive(Default)]
pub(crate) struct Overlays {
    stacks: context::Stacks,
    hook_methods: hooks::HookMethodCache,
    steering: optimize::Steering,
    wrapper_types: wrappers::WrapperTypeCache,
    /// The position in the stack of the overlay whose `transform` or `optimize` is running.
    running_hook: Cell<Option<u8>>,
    script_types: Cell<Option<draft::ScriptTypes>>,
}

impl Overlays {
    /// Lets go of the metadata that has been freed.
    ///
    /// # Safety
    /// No stack of overlays is borrowed.
    #[allow(unsafe_code)]
    pub unsafe fn sweep(&self, vm: &crate::Vm) {
        self.hook_methods.0.take();
        self.steering.tiers.take();
        self.wrapper_types.0.take();
        // SAFETY: as the caller promises.
        unsafe { self.stacks.sweep(vm) };
    }
}
