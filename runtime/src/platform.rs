//! What differs between WebAssembly and the native targets, for the code that is the same on both.
//!
//! WebAssembly has no threads, no clock and 32-bit addresses. Its call stack can be neither switched nor read.

#[cfg(not(any(
    all(target_arch = "x86_64", target_pointer_width = "64", any(unix, windows)),
    all(target_arch = "aarch64", target_pointer_width = "64", target_endian = "little", unix),
    target_arch = "wasm32",
)))]
compile_error!("Fourtrack runs on x86-64 (Unix and Windows), on AArch64 (Unix) and on wasm32, and not on this target");

use std::time::{Duration, Instant};

/// Code tests this in place of a `cfg` where it can, so that every build checks both branches.
pub const IS_WASM: bool = cfg!(target_family = "wasm");

/// What a script or a host is told when it asks for a fiber there.
pub const NO_FIBERS: &str = "tasks, async calls and coroutines are not supported on WebAssembly";

/// Measures the engine's own work. On WebAssembly it stays at zero.
#[derive(Clone, Copy)]
pub struct Stopwatch(Option<Instant>);

impl Stopwatch {
    pub fn start() -> Stopwatch {
        Stopwatch((!IS_WASM).then(Instant::now))
    }

    pub fn elapsed(self) -> Duration {
        self.0.map_or(Duration::ZERO, |start| start.elapsed())
    }
}

/// A script's count or offset as a `usize`. One that is negative or doesn't fit becomes too large for any object.
/// A plain cast would drop the high half on 32 bits.
#[inline(always)]
pub fn to_usize(number: i64) -> usize {
    usize::try_from(number as u64).unwrap_or(usize::MAX)
}

/// The same for an index that counts from 1.
#[inline(always)]
pub fn to_offset(index: i64) -> usize {
    to_usize(index.wrapping_sub(1))
}
