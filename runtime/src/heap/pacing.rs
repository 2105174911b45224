//! When the collector pauses a script, and how much it does then.
//!
//! Steps are measured in work and not in time, so a script collects at the same places on every machine.

use std::cell::Cell;
use std::ops::RangeInclusive;

use super::Heap;
use super::collect::Minor;

/// A unit is about as long as it takes to follow one reference: 10 to 50 nanoseconds, mostly for the cache miss.
pub(super) type Work = usize;

/// The least that a pause does for a major collection.
const STEP: Work = 10_000;
/// The clock is read after so much, when the host asks for a step of some length.
pub(super) const SMALLEST_STEP: Work = 2_000;
/// Marking must outrun the script, which adds gray objects about as fast as a minor collection works.
const WORK_PER_MINOR_WORK: Work = 2;
/// Large objects take little work to promote, and must still speed a major collection up.
const PROMOTED_BYTES_PER_WORK: usize = 128;

/// The nursery is what may be allocated between two pauses. An engine whose objects die young touches no more.
const SMALLEST_NURSERY: usize = 256 << 10;
/// A minor collection takes a few milliseconds if all of this survives.
const LARGEST_NURSERY: usize = 4 << 20;
/// More pauses make each step of a major collection shorter.
const LARGEST_NURSERY_IN_A_MAJOR: usize = 1 << 20;
/// The nursery grows until minor collections take a few percent of the time.
const NURSERY_BYTES_PER_WORK: usize = 512;
/// Whatever its size, the nursery pays for the work. This counts for deep stacks, which each pause scans whole.
const LEAST_NURSERY_BYTES_PER_WORK: usize = 8;

/// A major collection is due when the old generation has grown by three quarters.
/// A small one may grow by twice its size, within these bounds.
const SMALL_GROWTH: RangeInclusive<usize> = 1 << 20..=8 << 20;
/// Old objects may die while none is promoted. So one is also due after this much allocation, and four times what lived.
const LONGEST_WAIT: usize = 32 << 20;

/// What a pause does after its minor collection.
pub(super) enum Task {
    Nothing,
    Step(Work),
    Full,
}

pub(super) struct Pacer {
    nursery: Cell<usize>,
    least_nursery: Cell<usize>,
    live_after_major: Cell<usize>,
    allocated_since_major: Cell<usize>,
    live_after_full: Cell<usize>,
    allocated_since_full: Cell<usize>,
    /// The system has refused memory since the last full collection.
    was_refused: Cell<bool>,
    is_held_by_host: Cell<bool>,
    is_held_by_script: Cell<bool>,
    /// Under stress, how many bytes may be handed out between two pauses.
    stress: Cell<Option<usize>>,
}

impl Default for Pacer {
    fn default() -> Pacer {
        Pacer {
            nursery: Cell::new(SMALLEST_NURSERY),
            least_nursery: Cell::new(0),
            live_after_major: Cell::new(0),
            allocated_since_major: Cell::new(0),
            live_after_full: Cell::new(0),
            allocated_since_full: Cell::new(0),
            was_refused: Cell::new(false),
            is_held_by_host: Cell::new(false),
            is_held_by_script: Cell::new(false),
            stress: Cell::new(None),
        }
    }
}

impl Pacer {
    pub fn note_minor(&self, minor: Minor) {
        self.allocated_since_major.update(|bytes| bytes.saturating_add(minor.allocated_bytes));
        self.allocated_since_full.update(|bytes| bytes.saturating_add(minor.allocated_bytes));
        let wanted = minor.work.saturating_mul(NURSERY_BYTES_PER_WORK).clamp(SMALLEST_NURSERY, LARGEST_NURSERY);
        // It shrinks slowly, since survival comes in bursts.
        self.nursery.update(|nursery| wanted.max(nursery - nursery / 16));
        self.least_nursery.set(minor.work.saturating_mul(LEAST_NURSERY_BYTES_PER_WORK));
    }

    pub fn note_major(&self, live: usize) {
        self.live_after_major.set(live);
        self.allocated_since_major.set(0);
    }

    pub fn note_full(&self, live: usize) {
        self.live_after_full.set(live);
        self.allocated_since_full.set(0);
        self.was_refused.set(false);
    }

    /// How much unused memory is worth keeping, because the next major collection comes only when it has been used.
    pub fn bytes_needed_soon(&self) -> usize {
        self.nursery.get() + self.allowed_growth()
    }

    fn allowed_growth(&self) -> usize {
        let live = self.live_after_major.get();
        (live / 4 * 3).max((2 * live).clamp(*SMALL_GROWTH.start(), *SMALL_GROWTH.end()))
    }

    fn is_held(&self) -> bool {
        self.is_held_by_host.get() || self.is_held_by_script.get()
    }
}

impl Heap {
    pub fn holds_collections(&self) -> bool {
        self.pacer.is_held_by_host.get()
    }

    /// Keeps the collector from pausing scripts, for the host, unless the memory limit is reached.
    pub fn hold_collections(&self, holds: bool) {
        self.pacer.is_held_by_host.set(holds);
        self.wants_collection.set(self.is_pause_due());
    }

    /// The same switch for scripts, turned the other way. It returns the setting from before.
    pub fn enable_collections(&self, enables: bool) -> bool {
        let was_held = self.pacer.is_held_by_script.replace(!enables);
        self.wants_collection.set(self.is_pause_due());
        !was_held
    }

    pub fn are_collections_enabled(&self) -> bool {
        !self.pacer.is_held_by_script.get()
    }

    /// Pauses at the first safepoint after each `gap` bytes of allocation, and checks the collector's invariants.
    pub fn set_stress(&self, gap: Option<usize>) {
        self.pacer.stress.set(gap);
    }

    pub(super) fn stress(&self) -> Option<usize> {
        self.pacer.stress.get()
    }

    pub fn is_stressed(&self) -> bool {
        self.stress().is_some()
    }

    /// Memory has been refused, and a full collection may make room for the next request.
    pub(crate) fn note_refusal(&self) {
        self.pacer.was_refused.set(true);
        self.wants_collection.set(true);
    }

    pub(super) fn is_pause_due(&self) -> bool {
        let recent = self.ledger.recent();
        let is_nursery_full = recent >= self.nursery_size() && !self.pacer.is_held();
        let is_limit_near = recent >= self.ledger.room() && self.may_collect_in_full();
        recent > 0 && (is_nursery_full || is_limit_near) || self.pacer.was_refused.get()
    }

    fn nursery_size(&self) -> usize {
        let pacer = &self.pacer;
        let largest = if self.collector.is_idle() { LARGEST_NURSERY } else { LARGEST_NURSERY_IN_A_MAJOR };
        self.stress().unwrap_or(pacer.nursery.get().min(largest).max(pacer.least_nursery.get()))
    }

    /// Just under the limit, full collections stay a sixteenth of it apart. With no room, each allocation is looked into.
    fn may_collect_in_full(&self) -> bool {
        let allocated = self.pacer.allocated_since_full.get().saturating_add(self.ledger.recent());
        let has_room = self.ledger.room_beside(self.pacer.live_after_full.get()) > 0;
        self.ledger.limit().is_some_and(|limit| allocated >= limit / 16 || !has_room)
    }

    /// Only a full collection can tell whether the memory limit has been passed.
    pub(super) fn needs_full_collection(&self) -> bool {
        self.pacer.was_refused.get() || self.ledger.room() == 0 && self.may_collect_in_full()
    }

    pub(super) fn next_task(&self, minor: Minor) -> Task {
        if self.needs_full_collection() {
            Task::Full
        } else if self.is_stressed() {
            self.next_task_under_stress()
        } else if !self.collector.is_idle() || self.is_major_due() {
            Task::Step(
                STEP + minor.work_to_rescan
                    + WORK_PER_MINOR_WORK * minor.work
                    + minor.promoted_bytes / PROMOTED_BYTES_PER_WORK,
            )
        } else {
            Task::Nothing
        }
    }

    fn is_major_due(&self) -> bool {
        let pacer = &self.pacer;
        let live = pacer.live_after_major.get();
        // Under a limit it starts early, so that it can finish in steps.
        let allowed_growth = pacer.allowed_growth().min(self.ledger.room_beside(live) / 2);
        self.old_bytes() > live + allowed_growth || pacer.allocated_since_major.get() > 4 * live + LONGEST_WAIT
    }

    /// A full collection finds a missing root at once, and short steps find a missing barrier. So they take turns.
    fn next_task_under_stress(&self) -> Task {
        let short_step = Task::Step(1 + self.old_bytes() / 256);
        match self.stats().collections % 11 {
            0 | 1 | 10 => Task::Full,
            7 => Task::Step(Work::MAX),
            _ => short_step,
        }
    }
}
