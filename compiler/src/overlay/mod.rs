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
mod reachable;
mod reflection;
mod remarks;
mod transform;
mod typing;
mod wrappers;

pub(crate) use draft::{PRIMITIVES as IR_PRIMITIVES, generated_body};
pub(crate) use hooks::is_hook;
pub(crate) use plumbing::{ENTER, PRIMITIVES};
pub(crate) use reflection::PRIMITIVES as REFLECTION_PRIMITIVES;
pub(crate) use remarks::PRIMITIVES as REMARK_PRIMITIVES;
use transform::RunningHook;
pub(crate) use transform::Subject;
pub(crate) use typing::PRIMITIVES as TYPING_PRIMITIVES;

#[derive(Default)]
pub(crate) struct Overlays {
    stacks: context::Stacks,
    hook_methods: hooks::Cache,
    steering: optimize::State,
    wrapper_types: wrappers::Cache,
}
