//! The heap: non-moving and generational, with size classes and a bump path that machine code inlines.
//!
//! | part | does |
//! |---|---|
//! | [`chunks`], [`blocks`], [`large`], [`space`] | hold the memory |
//! | [`objects`], [`arrays`], [`access`], [`handles`] | make, read and write objects |
//! | [`barrier`] | remembers the old objects that have changed |
//! | [`collect`], [`pacing`] | say what a pause does, and when |
//! | [`trace`], [`scan`], [`roots`], [`local_roots`] | find what lives |
//! | [`ephemerons`], [`weak`] | hold references that keep nothing alive |
//! | [`walk`] | finds the metadata that objects refer to |
//! | [`verify`] | checks the collector's invariants under stress |
//!
//! The unsafe code here leans on these rules. Each says what upholds it.
//!
//! 1. A [`Value`] whose payload is a pointer points to a live object of its type. Safe code can't make one from words.
//!    A value isn't `Send`, and all that a runtime stores for safe code must be, so none is kept there unseen.
//! 2. A collection happens only at a safepoint, which is an unsafe function that only the [`Executor`] calls.
//!    It never happens while there is a [`NoGc`]. A primitive runs under one unless it is the executor's own, and so
//!    does the loading of the library. Allocating, dispatching and throwing therefore never collect.
//! 3. Across a safepoint, a value is kept alive by a fiber's stack or registers, which are scanned conservatively, or
//!    by a global, an exception or another live object. Anywhere else, such as in a `Vec`, it needs a [`RootSet`].
//!    The executor promises this for its own code. On WebAssembly, [`local_roots`] stand in for the stack.
//! 4. A borrow of a string's bytes can't outlive its [`NoGc`]. A closure that borrows an array's elements can't reach
//!    any array. Machine code may hold an address within a buffer across a safepoint only if its frame holds the array.
//! 5. Objects start out zeroed, and a zero pointer or type word means "undefined".
//! 6. Each store of a reference into an object passes through the [write barrier](barrier), which is told the owner.
//!    Only a small object that has been made since the last safepoint needs none.
//!
//! [`misuse`] shows code that would break these rules, and that it does not compile.
#![allow(unsafe_code)]

mod access;
mod arrays;
mod barrier;
mod blocks;
mod chunks;
mod collect;
mod ephemerons;
mod generational_list;
mod handles;
mod header;
mod initial;
mod large;
mod local_roots;
mod misuse;
mod no_gc;
mod objects;
mod pacing;
mod roots;
mod scan;
mod space;
mod trace;
mod verify;
mod walk;
mod weak;

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

pub use access::{Construction, ElementAccess, FieldAccess, Writing};
pub use arrays::{Array, Plain, inline_capacity};
pub use barrier::{CARD_BITS, CARDED, WATCHED};
pub use blocks::{CELLS_BY_WORDS, LARGEST_CELL, Run, size_class};
pub use collect::HeapStats;
pub use ephemerons::RecentEphemeron;
use header::Object;
pub use header::offsets;
pub use local_roots::LocalScope;
pub use no_gc::{NoGc, Text};
pub use roots::{HostRoots, RootSet};
pub(crate) use walk::{Found, HeapWalk};

#[cfg(doc)]
use crate::Executor;
use crate::limits::{Ledger, Stop};
use crate::{Runtime, Type, Value};

pub struct Heap {
    space: space::Space,
    collector: collect::Collector,
    pacer: pacing::Pacer,
    /// The old objects that have been written to since the last collection.
    remembered: RefCell<Vec<Object>>,
    /// How many objects the bytes since the last collection have room for.
    objects: Cell<usize>,
    wants_collection: Cell<bool>,
    /// How many [`NoGc`]s there are.
    pauses: Cell<u32>,
    root_sets: roots::Registry,
    local_roots: local_roots::LocalRoots,
    ephemerons: ephemerons::Ephemerons,
    finalizers: weak::Finalizers,
    handles: handles::Handles,
    host_roots: OnceCell<Rc<dyn HostRoots>>,
    ledger: Rc<Ledger>,
}

impl Heap {
    pub(crate) fn new(ledger: Rc<Ledger>) -> Heap {
        Heap {
            space: space::Space::default(),
            collector: collect::Collector::default(),
            pacer: pacing::Pacer::default(),
            remembered: RefCell::default(),
            objects: Cell::new(0),
            wants_collection: Cell::new(false),
            pauses: Cell::new(0),
            root_sets: roots::Registry::default(),
            local_roots: local_roots::LocalRoots::default(),
            ephemerons: ephemerons::Ephemerons::default(),
            finalizers: weak::Finalizers::default(),
            handles: handles::Handles::default(),
            host_roots: OnceCell::new(),
            ledger,
        }
    }

    /// Lets the host take part in every collection. Only the first call has an effect.
    pub fn set_host_roots(&self, roots: Rc<dyn HostRoots>) {
        self.host_roots.get_or_init(|| roots);
    }

    pub(crate) fn pauses(&self) -> u32 {
        self.pauses.get()
    }

    /// The free cells of a size class. Machine code takes one, and writes the type word, when there is one left.
    pub fn run(&self, class: usize) -> &Run {
        &self.space.runs[class]
    }

    /// A zeroed object with room for `size` bytes, its header included, if the memory limit admits it.
    #[inline]
    fn try_allocate(&self, ty: Type, size: usize) -> Option<Object> {
        self.admit(size, || self.take(ty, size))
    }

    /// The same for a large buffer of references.
    fn try_allocate_with_cards(&self, ty: Type, size: usize) -> Option<Object> {
        let object = self.admit(size, || self.take_large(size, barrier::cards_for(size)))?;
        object.set_type(ty);
        object.set_barrier(CARDED);
        self.local_roots.add(object.address());
        Some(object)
    }

    #[inline]
    fn admit(&self, size: usize, take: impl FnOnce() -> Option<Object>) -> Option<Object> {
        let object = self.ledger.admits(size).then(take)??;
        self.ledger.meter.spend_on_bytes(size);
        Some(object)
    }

    #[inline]
    fn take(&self, ty: Type, size: usize) -> Option<Object> {
        let object = match size_class(size) {
            Some((class, cell_size)) => self.run(class).take(cell_size).or_else(|| self.refill(class, cell_size))?,
            None => self.take_large(size, 0)?,
        };
        object.set_type(ty);
        self.local_roots.add(object.address());
        Some(object)
    }

    #[cold]
    fn take_large(&self, size: usize, cards: usize) -> Option<Object> {
        let object = self.space.large.allocate(size, cards)?;
        self.objects.update(|objects| objects + 1);
        self.count(size);
        Some(object)
    }

    /// For objects whose size no script chooses.
    #[inline]
    fn allocate(&self, ty: Type, size: usize) -> Object {
        self.take(ty, size).unwrap_or_else(|| self.allocate_from_spare(ty, size))
    }

    /// The system has no more memory. The script is stopped, and the spare memory lasts until it has noticed.
    #[cold]
    fn allocate_from_spare(&self, ty: Type, size: usize) -> Object {
        self.ledger.meter.interrupter().stop(Stop::OutOfMemory);
        self.note_refusal();
        self.space.release_spare();
        self.take(ty, size).unwrap_or_else(|| std::alloc::handle_alloc_error(std::alloc::Layout::new::<Value>()))
    }

    #[cold]
    fn refill(&self, class: usize, cell_size: usize) -> Option<Object> {
        let bytes = self.space.refill(class, self.stress() == Some(0))?;
        self.objects.update(|objects| objects + bytes / cell_size);
        self.count(bytes);
        self.run(class).take(cell_size)
    }

    /// Counts memory that has been handed out, within the heap or outside it.
    fn count(&self, bytes: usize) {
        self.ledger.count_recent(bytes);
        if self.is_pause_due() {
            self.wants_collection.set(true);
        }
    }
}

impl Runtime {
    /// The address of a zeroed object for machine code to fill in. This is a safepoint. It never panics.
    ///
    /// # Safety
    /// As for [`Runtime::safepoint`]. `size` is that of the type's objects.
    pub unsafe fn allocate_for_machine_code(&self, ty: Type, size: usize) -> usize {
        // SAFETY: as the caller promises.
        unsafe { self.safepoint() };
        self.heap.allocate(ty, size).address()
    }
}
