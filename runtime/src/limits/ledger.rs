//! Counts an engine's memory against its limit.
//!
//! Memory whose size a script chooses is asked for first, through [`Ledger::admits`]. Other memory is counted as it is
//! taken, and going over the limit stops the script at its next check. So code that charges needs no error path.

use std::cell::Cell;

use super::{Meter, Stop};

/// A call that doesn't grow the heap still makes a few objects that live for a while.
const SMALLEST_HEADROOM: usize = 256 << 10;

/// The memory that scripts have made an engine take.
#[derive(Default)]
pub struct Ledger {
    pub meter: Meter,
    limit: Cell<Option<usize>>,
    /// What the old generation took after the last collection. Some of it may be dead, unless that was a full one.
    heap: Cell<usize>,
    /// What the heap has handed out since.
    recent: Cell<usize>,
    /// A heap of up to this size is allowed although the total is over the limit. See [`Ledger::tolerate_heap`].
    tolerated_heap: Cell<usize>,
    /// Types, symbols, sources and methods, which a script can make last as long as the engine.
    kept: Cell<usize>,
    /// What the engine can make again, and so can let go: compiled code, and caches.
    held: Cell<usize>,
    /// The working memory of Rust code that is running.
    reserved: Cell<usize>,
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
        self.heap().saturating_add(self.outside_heap())
    }

    /// What the old generation took after the last collection.
    pub fn heap(&self) -> usize {
        self.heap.get()
    }

    /// What the heap has handed out since the last collection.
    pub fn recent(&self) -> usize {
        self.recent.get()
    }

    fn outside_heap(&self) -> usize {
        self.kept().saturating_add(self.held.get())
    }

    #[inline]
    pub fn is_over_limit(&self) -> bool {
        self.limit().is_some_and(|limit| self.total() > limit)
    }

    /// How much more could be alive.
    #[inline]
    pub fn room(&self) -> usize {
        self.room_beside(self.heap())
    }

    /// The same for a heap of this size.
    #[inline]
    pub(crate) fn room_beside(&self, heap: usize) -> usize {
        let tolerated = self.tolerated_heap.get().saturating_sub(heap);
        self.limit()
            .map_or(usize::MAX, |limit| limit.saturating_sub(heap.saturating_add(self.outside_heap())).max(tolerated))
    }

    /// Lets later calls run with the heap as it is, so that they can read what has filled it, or let go of it.
    ///
    /// Each call that runs out of memory may use up the headroom. So the headroom shrinks as the heap nears twice
    /// the limit, and the heap stays bounded however many calls fail.
    pub fn tolerate_heap(&self) {
        self.tolerated_heap.set(self.heap() + self.headroom());
    }

    fn headroom(&self) -> usize {
        let Some(limit) = self.limit() else { return 0 };
        let usual = (limit / 16).max(SMALLEST_HEADROOM);
        let largest_heap = limit.saturating_add(usual).saturating_mul(2);
        usual.min(largest_heap.saturating_sub(self.heap()) / 2)
    }

    /// Whether a piece of memory may be allocated. Allocating can't collect, so memory may reach twice the limit
    /// before a collection tells what lives.
    #[inline]
    pub fn admits(&self, bytes: usize) -> bool {
        self.limit().is_none_or(|limit| bytes <= limit.min(self.peak_for(limit).saturating_sub(self.in_use())))
    }

    fn peak_for(&self, limit: usize) -> usize {
        limit.saturating_mul(2).max(self.outside_heap().saturating_add(self.tolerated_heap.get()))
    }

    fn in_use(&self) -> usize {
        self.total().saturating_add(self.recent()).saturating_add(self.reserved.get())
    }

    pub(super) fn reserve(&self, bytes: usize) {
        self.reserved.update(|reserved| reserved.saturating_add(bytes));
    }

    pub(super) fn unreserve(&self, bytes: usize) {
        self.reserved.update(|reserved| reserved.saturating_sub(bytes));
    }

    /// Counts what the heap hands out. Small objects aren't asked for first, so Rust code that makes them in a loop
    /// is stopped here.
    pub(crate) fn count_recent(&self, bytes: usize) {
        self.recent.update(|recent| recent.saturating_add(bytes));
        let is_runaway = |limit: usize| {
            let slack = (limit / 4).max(4 * SMALLEST_HEADROOM);
            self.in_use() > self.peak_for(limit).saturating_add(slack)
        };
        if self.limit().is_some_and(is_runaway) {
            self.meter.interrupter().stop(Stop::OutOfMemory);
        }
    }

    /// Takes the result of a collection.
    pub(crate) fn set_heap(&self, old_generation: usize) {
        self.heap.set(old_generation);
        self.recent.set(0);
    }

    /// Stops the script if what a full collection has found alive is too much.
    pub(crate) fn enforce_limit(&self) {
        let live = self.heap();
        if self.is_over_limit() && live > self.tolerated_heap.get() {
            self.meter.interrupter().stop(Stop::OutOfMemory);
        }
        self.tolerated_heap.update(|tolerated| tolerated.min(live + self.headroom()));
    }

    /// The heap may be garbage by now. The next collection holds the sum against the limit.
    fn enforce_outside_heap(&self) {
        if self.limit().is_some_and(|limit| self.outside_heap() > limit) {
            self.meter.interrupter().stop(Stop::OutOfMemory);
        }
    }
}
