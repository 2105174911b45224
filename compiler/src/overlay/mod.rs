//! Overlays, resolved statically.
//!
//! Under overlays each call has one more argument, a `Context`. Its type says which overlays are active, so code is
//! specialized on them like on any argument, and its fields are their values. Hooks, `recurse` and `@with` resolve to
//! small pieces of made-up IR, which no trace shows and the optimizer inlines. Nothing else knows about overlays.

mod context;
mod hooks;
mod host;
mod plumbing;
mod transform;

use fourtrack_runtime::{Type, primitives};

#[derive(Default)]
pub(crate) struct Overlays {
    stacks: context::Stacks,
}

primitives! {
    pub(crate) static PRIMITIVES;
    /// `recurse(o, f, args...)` hands a call to the next overlay outward.
    RECURSE "recurse" [Is(Type::OVERLAY), Any, Rest(Type::ANY)] -> Is(Type::ANY), Any, as Recurse, contextual true
        => |_, _| unreachable!("`recurse` is resolved to plumbing");
    /// `enter_overlay(o, block, args...)` is what `@with` comes to.
    ENTER "enter_overlay" [Any, Any, Rest(Type::ANY)] -> Is(Type::ANY), Any, as Enter, contextual true
        => |_, _| unreachable!("`@with` is resolved to plumbing");
}
