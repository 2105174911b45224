//! What scripts can learn about code from the compiler: its stages, its types and what it can reach.

mod reachable;
mod stages;
mod typing;

pub(crate) use stages::PRIMITIVES as STAGE_PRIMITIVES;
pub(crate) use typing::{PRIMITIVES as TYPING_PRIMITIVES, infer_types};
