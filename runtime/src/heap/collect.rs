//! What the collector does in a pause.
//!
//! Each pause starts with a **minor collection**, which promotes the young objects that live, in place, and frees the
//! others. Then it may take a step of a **major collection**, which goes through these phases:
//!
//! ```text
//! idle → marking → sweeping → releasing → idle
//! ```
//!
//! A **full collection** is a whole major one in a single pause. Only that tells exactly what lives.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use super::handles::Owned;
use super::header::Color;
use super::pacing::{SMALLEST_STEP, Task, Work};
use super::space::Sweep;
use super::trace::{MajorTracer, MinorTracer, WorkList};
use super::{Heap, verify};
use crate::fiber::{StackTop, below_scanned_frames};
use crate::limits::Stop;
use crate::platform::Stopwatch;
use crate::{Runtime, Value};

const REMEMBERED_PAUSES: usize = 128;

/// What the collector has done so far.
#[derive(Clone, Copy, Default, Debug)]
pub struct HeapStats {
    /// How many pauses there have been.
    pub collections: u64,
    pub major_collections: u64,
    pub time: Duration,
    pub longest_pause: Duration,
    pub allocated_bytes: u64,
    pub allocated_objects: u64,
}

#[derive(Default)]
enum Phase {
    #[default]
    Idle,
    Marking(WorkList),
    Sweeping(Sweep),
    /// It gives unused blocks back to the system.
    Releasing,
}

pub(super) struct Collector {
    phase: RefCell<Phase>,
    /// That of the major collection that is marking, or else of the last.
    black: Cell<Color>,
    /// That of the last major collection that has finished marking. Promoted objects get it.
    white: Cell<Color>,
    /// A collection has panicked.
    is_broken: Cell<bool>,
    /// Roots that are reached last, each with whether nothing else has reached it.
    pub suspects: RefCell<Vec<(Value, bool)>>,
    stats: Cell<HeapStats>,
    recent_pauses: RefCell<VecDeque<Duration>>,
}

impl Default for Collector {
    fn default() -> Collector {
        Collector {
            phase: RefCell::default(),
            black: Cell::new(Color::FIRST),
            white: Cell::new(Color::FIRST),
            is_broken: Cell::new(false),
            suspects: RefCell::default(),
            stats: Cell::default(),
            recent_pauses: RefCell::default(),
        }
    }
}

impl Collector {
    pub fn is_idle(&self) -> bool {
        matches!(*self.phase.borrow(), Phase::Idle)
    }

    /// The color of all old objects that live, while a sweep has not yet freed the others.
    pub fn color_of_survivors(&self) -> Option<Color> {
        matches!(*self.phase.borrow(), Phase::Sweeping(_)).then(|| self.black.get())
    }
}

impl Heap {
    pub fn stats(&self) -> HeapStats {
        let mut stats = self.collector.stats.get();
        stats.allocated_bytes += self.ledger.recent().saturating_sub(self.space.unused_bytes()) as u64;
        stats.allocated_objects += self.objects.get().saturating_sub(self.space.unused_cells()) as u64;
        stats
    }

    /// The lengths of the last pauses, oldest first.
    pub fn recent_pauses(&self) -> Vec<Duration> {
        self.collector.recent_pauses.borrow().iter().copied().collect()
    }

    /// What the old generation takes, within the heap and outside it.
    pub(super) fn old_bytes(&self) -> usize {
        self.space.old_bytes() + self.handles.old_bytes() + self.ephemerons.bytes() + self.finalizers.bytes()
    }

    /// A color that no object has, unless there are young objects or a major collection is under way.
    /// The caller gives it to all objects.
    pub(super) fn take_color_for_walk(&self) -> Option<Color> {
        let Collector { black, white, is_broken, .. } = &self.collector;
        (self.ledger.recent() == 0 && self.collector.is_idle() && !is_broken.get()).then(|| {
            black.update(Color::next);
            white.set(black.get());
            black.get()
        })
    }

    fn record_pause(&self, length: Duration) {
        self.collector.stats.update(|stats| HeapStats {
            collections: stats.collections + 1,
            time: stats.time + length,
            longest_pause: stats.longest_pause.max(length),
            ..stats
        });
        let mut recent = self.collector.recent_pauses.borrow_mut();
        if recent.len() == REMEMBERED_PAUSES {
            recent.pop_front();
        }
        recent.push_back(length);
    }
}

impl Runtime {
    /// Pauses for the collector if enough has been allocated.
    ///
    /// # Safety
    /// Every value that will be used again is kept alive as heap rule 3 says.
    #[inline]
    pub unsafe fn safepoint(&self) {
        if self.heap.wants_collection.get() {
            // SAFETY: as the caller promises.
            unsafe { self.pause_at_safepoint() };
        }
    }

    /// # Safety
    /// As for [`Runtime::safepoint`].
    #[cold]
    unsafe fn pause_at_safepoint(&self) {
        self.pause(|pause| match self.heap.next_task(pause.minor) {
            Task::Nothing => {}
            Task::Step(budget) => pause.step(budget),
            Task::Full => pause.collect_in_full(),
        });
    }

    /// Makes a full collection.
    ///
    /// # Safety
    /// As for [`Runtime::safepoint`].
    #[cold]
    pub unsafe fn collect_garbage(&self) {
        self.pause(|pause| pause.collect_in_full());
    }

    /// Makes a minor collection.
    ///
    /// # Safety
    /// As for [`Runtime::safepoint`].
    pub unsafe fn collect_young(&self) {
        self.pause(|pause| {
            if self.heap.needs_full_collection() {
                pause.collect_in_full();
            }
        });
    }

    /// Works on a major collection for about so long, and says whether it has finished. It starts one if need be.
    ///
    /// # Safety
    /// As for [`Runtime::safepoint`].
    pub unsafe fn collect_for(&self, length: Duration) -> bool {
        let started = Stopwatch::start();
        self.pause(|pause| {
            // Even the shortest step keeps up with the writes that the minor collection has found.
            pause.step(SMALLEST_STEP + pause.minor.work + pause.minor.work_to_rescan);
            while !self.heap.collector.is_idle() && started.elapsed() < length {
                pause.step(SMALLEST_STEP);
            }
        });
        self.heap.collector.is_idle()
    }

    /// Says of each value whether the last collection in `collect` has found no way to it. They all stay alive.
    pub fn find_unreachable(&self, values: Vec<Value>, collect: impl FnOnce()) -> Vec<(Value, bool)> {
        self.heap.collector.suspects.replace(values.into_iter().map(|value| (value, false)).collect());
        collect();
        self.heap.collector.suspects.take()
    }

    /// Makes a minor collection and then runs `go_on`, unless there is a [`NoGc`](super::NoGc). It never panics.
    fn pause(&self, go_on: impl FnOnce(&mut Pause)) {
        let heap = &self.heap;
        if heap.pauses() > 0 {
            return;
        }
        let started = Stopwatch::start();
        let run = |top: StackTop| {
            let mut pause = Pause::start(self, top);
            go_on(&mut pause);
            pause.end()
        };
        let attempt = || catch_unwind(AssertUnwindSafe(|| self.no_gc(|_| below_scanned_frames(run)))).ok();
        let Some(dead) = (!heap.collector.is_broken.get()).then(attempt).flatten() else {
            // Half of the marks can't tell which cells are free, so no block is ever used again.
            heap.collector.is_broken.set(true);
            heap.space.close_blocks();
            return self.meter().interrupter().stop(Stop::Panic);
        };
        if catch_unwind(AssertUnwindSafe(|| drop(dead))).is_err() {
            self.meter().interrupter().stop(Stop::Panic);
        }
        heap.record_pause(started.elapsed());
    }
}

/// What a minor collection has found.
#[derive(Clone, Copy, Default)]
pub(super) struct Minor {
    pub allocated_bytes: usize,
    pub promoted_bytes: usize,
    pub work: Work,
    /// What it has added to the work of a major collection by making black objects gray.
    pub work_to_rescan: Work,
}

/// One pause, after its minor collection.
struct Pause<'a> {
    rt: &'a Runtime,
    heap: &'a Heap,
    top: StackTop<'a>,
    minor: Minor,
    /// Their contents are dropped after the pause, since that runs code of the host.
    dead_handles: Vec<Owned>,
}

impl<'a> Pause<'a> {
    fn start(rt: &'a Runtime, top: StackTop<'a>) -> Pause<'a> {
        let heap = &rt.heap;
        heap.collector.stats.set(heap.stats());
        heap.objects.set(0);
        if heap.is_stressed() {
            verify::check_remembered_set(rt);
        }
        let mut pause = Pause { rt, heap, top, minor: Minor::default(), dead_handles: Vec::new() };
        pause.minor.allocated_bytes = heap.ledger.recent();
        pause.collect_young();
        pause.minor.promoted_bytes = heap.old_bytes().saturating_sub(heap.ledger.heap());
        heap.ledger.set_heap(heap.old_bytes());
        heap.pacer.note_minor(pause.minor);
        pause
    }

    fn collect_young(&mut self) {
        let Collector { phase, black, white, .. } = &self.heap.collector;
        let mut remembered = self.heap.remembered.borrow_mut();
        if let Phase::Marking(list) = &mut *phase.borrow_mut() {
            for &object in remembered.iter().filter(|object| object.header().color == black.get()) {
                self.minor.work_to_rescan += list.rescan(object, white.get());
            }
        }
        let mut list = WorkList::default();
        let mut tracer = MinorTracer::new(self.rt, &mut list, white.get(), Work::MAX);
        tracer.spent += remembered.len();
        for object in remembered.drain(..) {
            object.watch();
            tracer.scan(object);
        }
        self.dead_handles = tracer.finish(self.top, &[]).expect("a minor collection has no budget to run out of");
        self.minor.work = tracer.spent;
        self.heap.finalizers.promote();
        self.heap.space.free_young();
    }

    /// Goes on with the major collection, or starts one.
    fn step(&mut self, budget: Work) {
        let heap = self.heap;
        let mut phase = heap.collector.phase.take();
        if let Phase::Idle = phase {
            heap.collector.black.update(Color::next);
            phase = Phase::Marking(WorkList::default());
        }
        if let Phase::Marking(list) = &mut phase
            && self.mark(list, budget).is_some()
        {
            phase = Phase::Sweeping(heap.space.start_sweep(heap.collector.black.get()));
        }
        // No block hands out cells until it has been swept, so sweeping starts at once, with a budget of its own.
        let mut budget = budget;
        if let Phase::Sweeping(sweep) = &mut phase
            && heap.space.sweep(sweep, &mut budget)
        {
            heap.pacer.note_major(heap.old_bytes());
            heap.collector.stats.update(|stats| HeapStats { major_collections: stats.major_collections + 1, ..stats });
            phase = Phase::Releasing;
        }
        if let Phase::Releasing = phase
            && heap.space.release(heap.pacer.bytes_needed_soon(), budget)
        {
            phase = Phase::Idle;
        }
        heap.collector.phase.replace(phase);
    }

    /// Gives `None` unless marking has finished.
    fn mark(&mut self, list: &mut WorkList, budget: Work) -> Option<()> {
        let Collector { black, white, .. } = &self.heap.collector;
        let mut tracer = MajorTracer::new(self.rt, list, black.get(), budget);
        tracer.drain()?;
        let dead_handles = tracer.finish(self.top, &self.dead_handles)?;
        self.dead_handles.extend(dead_handles);
        white.set(black.get());
        if self.heap.is_stressed() {
            verify::check_marks(self.rt, black.get());
        }
        Some(())
    }

    fn collect_in_full(&mut self) {
        let heap = self.heap;
        // What has been marked may have died since, so marking starts again.
        match heap.collector.phase.take() {
            Phase::Marking(_) => heap.space.clear_marks(),
            Phase::Sweeping(mut sweep) => _ = heap.space.sweep(&mut sweep, &mut { Work::MAX }),
            Phase::Idle | Phase::Releasing => {}
        }
        self.step(Work::MAX);
        heap.pacer.note_full(heap.old_bytes());
        heap.ledger.set_heap(heap.old_bytes());
        heap.ledger.enforce_limit();
    }

    fn end(self) -> Vec<Owned> {
        self.heap.ledger.set_heap(self.heap.old_bytes());
        self.heap.space.large.release(self.heap.pacer.bytes_needed_soon().min(self.heap.ledger.room()));
        self.heap.wants_collection.set(false);
        self.dead_handles
    }
}
