//! Fourtrack's compiler: from a syntax tree to running code.
//!
//! `toplevel` evaluates statements, through `expand` and `lower`. `specialize` resolves a call to the code for its
//! argument types, with `overlay` applied. `interp` runs that code while it is cold; `tiers` hands what gets hot
//! to `infer`, `optimize` and `jit`.

// Much of what the optimizer finds out is read only by the JIT.
#![cfg_attr(not(feature = "jit"), allow(dead_code, unused_imports))]

mod calls;
mod expand;
mod fibers;
mod host;
mod infer;
mod interp;
#[cfg_attr(not(feature = "jit"), path = "jit/absent.rs")]
mod jit;
mod lower;
mod optimize;
mod overlay;
mod reclaim;
mod remarks;
mod safepoints;
mod specialize;
mod stats;
mod syntax;
mod tiers;
pub mod toplevel;
mod vm;

pub use host::CallCache;
pub use stats::{Stage, Stats};
pub use tiers::Tier;
pub(crate) use vm::run_top_level;
pub use vm::{Options, Vm};
