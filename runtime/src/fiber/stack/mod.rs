//! The stacks that scripts and the compiler run on. `native` has the engine's own, and `wasm` borrows the host's.
//!
//! ```text
//! base                            floor                 last resort          end
//!  | frames, growing this way →     | RESERVE               | RESERVE          | guard page
//!                                   a check fails here      here, while a `StackOverflowError` is made
//! ```

#[cfg_attr(target_family = "wasm", path = "wasm.rs")]
#[cfg_attr(not(target_family = "wasm"), path = "native.rs")]
mod target;

use std::ops::Range;

pub use target::stack_pointer;
pub(super) use target::{Coroutine, CoroutineResult, NativeStack, RESERVE, Yielder, with_registers_stored};

/// Where the running stack lies.
#[derive(Clone, Copy, Default)]
pub struct Bounds {
    /// Its highest address, or 0 if no script code is running.
    pub base: usize,
    /// A stack check fails below this.
    pub floor: usize,
    pub last_resort: usize,
}

/// Visits each word of a part of a stack.
///
/// # Safety
/// The range lies in a stack that is mapped.
pub(super) unsafe fn for_each_word(range: Range<usize>, visit: &mut impl FnMut(usize)) {
    for address in range.step_by(size_of::<usize>()) {
        // SAFETY: as the caller promises. The read is volatile because the word may be padding or another frame's local.
        visit(unsafe { (address as *const usize).read_volatile() });
    }
}
