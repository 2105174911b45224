//! Fourtrack's compiler: from a syntax tree to running code.
//!
//! The modules form layers, and each uses only those below it. `tests/layers.rs` lists them, and checks that.
//! Compiling runs scripts, so some layers need those above. Each names what it needs in a trait, which `driver` implements.

// Much of what the optimizer finds out is read only by the JIT.
#![cfg_attr(not(feature = "jit"), allow(dead_code, unused_imports))]

#[cfg(all(feature = "jit", target_family = "wasm"))]
compile_error!("Fourtrack has no JIT for WebAssembly: depend on it with `default-features = false`");

mod arguments;
mod calls;
mod code;
mod code_memory;
mod driver;
mod expand;
mod fibers;
mod host;
mod infer;
mod interp;
#[cfg_attr(any(not(feature = "jit"), target_family = "wasm"), path = "jit/absent.rs")]
mod jit;
mod lower;
mod optimize;
mod overlay;
mod processor;
mod reclaim;
mod reflection;
mod remarks;
mod resolve;
mod safepoints;
mod stats;
mod syntax;
mod tiers;
mod time_slices;
pub mod toplevel;
mod vm;

pub use host::CallCache;
pub use optimize::pass_names;
pub use reflection::{HINTS, run_passes};
pub use stats::{Stage, Stats};
pub use vm::{Options, Tier, Vm};
