//! Counts an engine's memory against its limit.
//!
//! Going over the limit fails no allocation: it stops the script at its next poll. So code that charges needs no
//! error path.

use std::cell::Cell;

use crate::heap::{Interrupter, Stop};

/// The memory that scripts have made an engine take.
#[derive(Default)]
pub struct Ledger {
    limit: Cell<Option<usize>>,
    /// What the last collection found alive.
    heap: Cell<usize>,
    /// Types, symbols, sources and methods, which a script can make last as long as the engine.
    kept: Cell<usize>,
    /// What the engine can make again, and so can let go: compiled code, and caches.
    held: Cell<usize>,
    pub(crate) interrupter: Interrupter,
}

impl Ledger {
    pub fn limit(&self) -> Option<usize> {
        self.limit.get()
    }

    pub fn set_limit(&self, bytes: usize) {
        self.limit.set(Some(bytes));
    }

    /// Counts memory outside the heap that may never be freed.
    pub fn charge(&self, bytes: usize) {
        self.kept.update(|kept| kept.saturating_add(bytes));
        self.enforce_outside_heap();
    }

    pub fn refund(&self, bytes: usize) {
        self.kept.update(|kept| kept.saturating_sub(bytes));
    }

    /// Counts memory outside the heap until it is [released](Ledger::release). It is never written off.
    pub fn hold(&self, bytes: usize) {
        self.held.update(|held| held + bytes);
        self.enforce_outside_heap();
    }

    pub fn release(&self, bytes: usize) {
        self.held.update(|held| held - bytes);
    }

    /// All that has been charged.
    #[inline]
    pub fn kept(&self) -> usize {
        self.kept.get()
    }

    /// Forgets the charges since [`Ledger::kept`] was `earlier`. Nothing can free that memory, so an engine that it
    /// has stopped would otherwise never run again.
    pub fn write_off(&self, earlier: usize) {
        self.kept.set(earlier);
    }

    pub fn total(&self) -> usize {
        self.heap().saturating_add(self.kept()).saturating_add(self.held.get())
    }

    /// What the last collection found alive.
    pub fn heap(&self) -> usize {
        self.heap.get()
    }

    /// How much more would fit.
    #[inline]
    pub fn room(&self) -> usize {
        self.limit().map_or(usize::MAX, |limit| limit.saturating_sub(self.total()))
    }

    pub(crate) fn set_heap(&self, live: usize) {
        self.heap.set(live);
        self.enforce(self.total());
    }

    /// The heap may be garbage by now. The next collection holds the sum against the limit.
    fn enforce_outside_heap(&self) {
        self.enforce(self.kept().saturating_add(self.held.get()));
    }

    fn enforce(&self, used: usize) {
        if self.limit().is_some_and(|limit| used > limit) {
            self.interrupter.stop(Stop::OutOfMemory);
        }
    }
}
