//! What scripts can learn about code from the compiler: its stages, its types and what it can reach.

mod inlined;
mod mutation;
mod passes;
mod reachable;
mod stages;
mod typing;

pub(crate) use inlined::inlined_method;
pub use passes::{HINTS, run_passes};
pub(crate) use stages::PRIMITIVES as STAGE_PRIMITIVES;
pub(crate) use typing::{PRIMITIVES as TYPING_PRIMITIVES, infer_types};
