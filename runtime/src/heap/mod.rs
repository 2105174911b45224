//! The heap: non-moving mark and sweep, with size classes and a bump path that machine code inlines.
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
//!    The executor promises this for its own code.
//! 4. A borrow of a string's bytes can't outlive its [`NoGc`]. A closure that borrows an array's elements can't reach
//!    any array. Machine code may hold an address within a buffer across a safepoint only if its frame holds the array.
//! 5. Objects start out zeroed, and a zero pointer or type word means "undefined".
//! 6. Each store of a reference into an object passes through the [write barrier](barrier), which is told the owner.
//!
//! [`misuse`] shows code that would break these rules, and that it does not compile.
#![allow(unsafe_code)]

mod access;
mod arrays;
mod barrier;
mod blocks;
mod collect;
mod ephemerons;
mod handles;
mod misuse;
mod no_gc;
mod objects;
mod roots;

use std::cell::{Cell, OnceCell, RefCell};
use std::ptr::NonNull;
use std::rc::Rc;
use std::time::Duration;

pub use access::{Construction, ElementAccess, FieldAccess, Writing};
pub use arrays::Array;
pub use blocks::{CELLS_BY_WORDS, Run, size_class};
pub use collect::HostRoots;
pub use ephemerons::RecentEphemeron;
pub use no_gc::{NoGc, Text};
pub use roots::RootSet;

#[cfg(doc)]
use crate::Executor;
use crate::limits::{Ledger, Stop};
use crate::{Runtime, Type, Value};

/// Where the parts of objects lie, in bytes from an object's address.
pub mod offsets {
    /// An object starts with its type word and its flags.
    pub const FIELDS: usize = 8;
    pub const STRING_SIZE: usize = 8;
    pub const STRING_BYTES: usize = 16;
    /// The address of the first element, which lies in the buffer.
    pub const ARRAY_DATA: usize = 8;
    pub const ARRAY_LENGTH: usize = 16;
    pub const ARRAY_BUFFER: usize = 24;
    /// The extent of each dimension. A vector has only its length.
    pub const ARRAY_EXTENTS: usize = 32;
    /// A byte that is 1 in a buffer, which has its array's type word.
    pub const IS_BUFFER: usize = std::mem::offset_of!(super::Header, buffer);
    /// The address just past the buffer's last element.
    pub const BUFFER_END: usize = 8;
    pub const BUFFER_ELEMENTS: usize = 16;
    /// In a whole value, the payload follows the type word.
    pub const PAYLOAD: usize = 8;
}

#[repr(C)]
struct Header {
    ty: Option<Type>,
    /// It has an allocation of its own, outside the blocks.
    large: bool,
    /// For a large object. Blocks keep a bitmap.
    marked: bool,
    /// It holds the elements of arrays of type `ty`.
    buffer: bool,
}

/// The address of a live object.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Object(NonNull<u8>);

impl Object {
    /// The object of a value whose payload is a pointer.
    fn of(value: Value) -> Object {
        Object(NonNull::new(value.bits as *mut u8).expect("a value's pointer is never null"))
    }

    fn at_address(address: usize) -> Option<Object> {
        NonNull::new(address as *mut u8).map(Object)
    }

    fn value(self, ty: Type) -> Value {
        Value::new(ty, self.address() as u64)
    }

    fn address(self) -> usize {
        self.0.as_ptr() as usize
    }

    fn header(self) -> *mut Header {
        self.0.as_ptr().cast()
    }

    fn at<T>(self, offset: usize) -> *mut T {
        self.0.as_ptr().wrapping_add(offset).cast()
    }
}

/// What the collector has done so far.
#[derive(Clone, Copy, Default, Debug)]
pub struct HeapStats {
    pub collections: u64,
    pub time: Duration,
    pub allocated_bytes: u64,
    pub allocated_objects: u64,
}

pub struct Heap {
    space: blocks::Space,
    /// How many bytes may be handed out after a collection before the next is due.
    budget: Cell<usize>,
    /// How many objects the bytes since the last collection have room for.
    objects: Cell<usize>,
    wants_collection: Cell<bool>,
    /// How many [`NoGc`]s there are.
    pauses: Cell<u32>,
    /// A collection has panicked.
    is_broken: Cell<bool>,
    /// Under stress, how many bytes may be handed out between two collections.
    stress: Cell<Option<usize>>,
    root_sets: roots::Registry,
    ephemerons: ephemerons::Ephemerons,
    /// The objects that own a Rust value, which is dropped when they die.
    handles: RefCell<Vec<handles::Owned>>,
    /// Roots that are marked last, each with whether nothing else has reached it.
    suspects: RefCell<Vec<(Value, bool)>>,
    host_roots: OnceCell<Rc<dyn HostRoots>>,
    ledger: Rc<Ledger>,
    stats: Cell<HeapStats>,
}

const SMALLEST_BUDGET: usize = 2 << 20;

impl Heap {
    pub(crate) fn new(ledger: Rc<Ledger>) -> Heap {
        Heap {
            space: blocks::Space::default(),
            objects: Cell::new(0),
            budget: Cell::new(SMALLEST_BUDGET),
            wants_collection: Cell::new(false),
            pauses: Cell::new(0),
            is_broken: Cell::new(false),
            stress: Cell::new(None),
            root_sets: roots::Registry::default(),
            ephemerons: ephemerons::Ephemerons::default(),
            handles: RefCell::default(),
            suspects: RefCell::default(),
            host_roots: OnceCell::new(),
            ledger,
            stats: Cell::default(),
        }
    }

    /// Lets the host take part in every collection. Only the first call has an effect.
    pub fn set_host_roots(&self, roots: Rc<dyn HostRoots>) {
        self.host_roots.get_or_init(|| roots);
    }

    /// Collects at the first safepoint after each `gap` bytes of allocation, and checks each store's owner.
    pub fn set_stress(&self, gap: Option<usize>) {
        self.stress.set(gap);
    }

    #[inline(always)]
    pub fn is_stressed(&self) -> bool {
        self.stress.get().is_some()
    }

    pub(crate) fn pauses(&self) -> u32 {
        self.pauses.get()
    }

    pub fn stats(&self) -> HeapStats {
        let mut stats = self.stats.get();
        stats.allocated_bytes += self.ledger.recent().saturating_sub(self.space.unused_bytes()) as u64;
        stats.allocated_objects += self.objects.get().saturating_sub(self.space.unused_cells()) as u64;
        stats
    }

    /// The free cells of a size class. Machine code takes one, and writes the type word, when there is one left.
    pub fn run(&self, class: usize) -> &Run {
        &self.space.runs[class]
    }

    /// A zeroed object with room for `size` bytes, its header included, if the memory limit admits it.
    #[inline]
    fn try_allocate(&self, ty: Type, size: usize) -> Option<Object> {
        let object = self.ledger.admits(size).then(|| self.take(ty, size))??;
        self.ledger.meter.spend_on_bytes(size);
        Some(object)
    }

    #[inline]
    fn take(&self, ty: Type, size: usize) -> Option<Object> {
        let object = match size_class(size) {
            Some((class, cell_size)) => self.run(class).take(cell_size).or_else(|| self.refill(class, cell_size))?,
            None => self.space.allocate_large(size).inspect(|_| {
                self.objects.set(self.objects.get() + 1);
                self.count(size);
            })?,
        };
        // SAFETY: the cell is fresh, and at least as large as a header.
        unsafe { (*object.header()).ty = Some(ty) };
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
        self.wants_collection.set(true);
        self.space.release_spare();
        self.take(ty, size).unwrap_or_else(|| std::alloc::handle_alloc_error(std::alloc::Layout::new::<Value>()))
    }

    #[cold]
    fn refill(&self, class: usize, cell_size: usize) -> Option<Object> {
        let bytes = self.space.refill(class, self.stress.get() == Some(0))?;
        self.objects.set(self.objects.get() + bytes / cell_size);
        self.count(bytes);
        self.run(class).take(cell_size)
    }

    /// Notes the size that a handle's content has now. What it has grown by counts as allocated.
    #[inline]
    pub(crate) fn count_growth(&self, counted: &Cell<usize>, bytes: usize) {
        // One that keeps growing and shrinking a little would cause collections without end.
        if bytes > counted.get() {
            self.count(bytes - counted.replace(bytes));
        } else if bytes < counted.get() / 4 {
            counted.set(bytes);
        }
    }

    fn count(&self, bytes: usize) {
        self.ledger.count_recent(bytes);
        // Just under the limit, collections stay a sixteenth of it apart. With no room, each allocation is looked into.
        let room = match (self.ledger.room(), self.ledger.limit()) {
            (room @ 1.., Some(limit)) => room.max(limit / 16),
            (room, _) => room,
        };
        if self.ledger.recent() >= self.stress.get().unwrap_or(usize::MAX).min(self.budget.get()).min(room) {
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
