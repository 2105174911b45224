//! The memory of compiled code, which is counted against the limit and is all freed at once.
#![allow(unsafe_code)]

use std::cell::{Cell, UnsafeCell};
use std::ops::Deref;
use std::rc::Rc;

use fourtrack_runtime::Ledger;

/// Counts the memory that is freed when code is discarded.
pub(crate) struct CodeMemory {
    ledger: Rc<Ledger>,
    used: Cell<usize>,
}

impl CodeMemory {
    pub fn new(ledger: Rc<Ledger>) -> CodeMemory {
        CodeMemory { ledger, used: Cell::new(0) }
    }

    pub fn used(&self) -> usize {
        self.used.get()
    }

    pub fn charge(&self, bytes: usize) {
        self.used.update(|used| used + bytes);
        self.ledger.hold(bytes);
    }

    pub fn release(&self) {
        self.ledger.release(self.used.take());
    }
}

/// Holds compiled code, or something that refers to it. A reference into it lasts until no fiber has a frame.
#[derive(Default)]
pub(crate) struct Discardable<T>(UnsafeCell<T>);

impl<T> Deref for Discardable<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        // SAFETY: only `discard` writes, and it asks that no such reference is left.
        unsafe { &*self.0.get() }
    }
}

impl<T: Default> Discardable<T> {
    /// # Safety
    /// There is no reference to the content.
    pub unsafe fn discard(&self) {
        // SAFETY: as the caller promises.
        drop(unsafe { self.0.get().replace(T::default()) });
    }
}
