//! Hints to the processor about memory that will be read soon.
#![allow(unsafe_code)]

pub(crate) const CACHE_LINE: usize = 64;

/// Starts to load the cache line of an address, which need not be valid.
#[inline(always)]
pub(crate) fn prefetch(address: usize) {
    cfg_select! {
        target_arch = "x86_64" => {
            use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
            // SAFETY: a prefetch never faults.
            unsafe { _mm_prefetch::<_MM_HINT_T0>(address as *const i8) }
        }
        target_arch = "aarch64" => {
            // SAFETY: a prefetch never faults.
            unsafe { std::arch::asm!("prfm pldl1keep, [{}]", in(reg) address, options(nostack, preserves_flags)) }
        }
        _ => { _ = address }
    }
}

/// The same for so many bytes from `start` on.
#[inline(always)]
pub(crate) fn prefetch_range(start: usize, bytes: usize) {
    for offset in (0..bytes).step_by(CACHE_LINE) {
        prefetch(start.wrapping_add(offset));
    }
}
