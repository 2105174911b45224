//! The heap: non-moving mark and sweep, with size classes and a bump path that machine code inlines.
//!
//! The unsafe code here leans on these rules.
//!
//! 1. A [`Value`] whose payload is a pointer points to a live object of its type. Values are made only in this
//!    crate and at the JIT's boundary.
//! 2. Allocating never collects. Only [`Runtime::safepoint`] does, and only running script code reaches one.
//!    So a primitive that doesn't call back needs no rooting.
//! 3. Across a safepoint, a value is kept alive by the native stack or the interpreter's registers, which are
//!    scanned conservatively, or by a global, a [`RootSet`], an exception or another live object.
//!    A Rust `Vec` of values is none of these.
//! 4. Nothing borrowed from an object, and no pointer derived from one, is held across a safepoint.
//! 5. Objects start out zeroed, and a zero pointer or type word means "undefined".
//! 6. Rust code writes references into objects only through `write_member`.
#![allow(unsafe_code)]

mod access;
mod arrays;
mod attachments;
mod blocks;
mod collect;
mod objects;
mod registers;
mod roots;
mod stack;

use std::any::Any;
use std::cell::{Cell, OnceCell, RefCell};
use std::ptr::NonNull;
use std::rc::Rc;
use std::time::Duration;

pub use access::{Construction, ElementAccess, FieldAccess, Writing};
pub use arrays::Array;
pub use attachments::RecentAttachment;
pub use blocks::{CELLS_BY_WORDS, Run, size_class};
pub use collect::{HostRoots, Marker};
pub use registers::{Frame, Registers};
pub use roots::RootSet;
pub use stack::{Interrupter, NativeStack, Stop};

use crate::{Ledger, Runtime, Type, Value};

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
#[derive(Clone, Copy, PartialEq, Eq)]
struct Object(NonNull<u8>);

impl Object {
    /// The object of a value whose payload is a pointer.
    fn of(value: Value) -> Object {
        Object(NonNull::new(value.bits as *mut u8).expect("a value's pointer is never null"))
    }

    fn value(self, ty: Type) -> Value {
        Value { ty, bits: self.address() as u64 }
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

struct Owned {
    object: Object,
    content: Box<dyn Any>,
    size: usize,
}

pub struct Heap {
    space: blocks::Space,
    /// Bytes handed out since the last collection, and how many of them call for the next.
    allocated: Cell<usize>,
    budget: Cell<usize>,
    /// How many objects those bytes have room for.
    objects: Cell<usize>,
    wants_collection: Cell<bool>,
    stress: Cell<bool>,
    root_sets: roots::Registry,
    attachments: attachments::Attachments,
    /// The objects that own a Rust value, which is dropped when they die.
    handles: RefCell<Vec<Owned>>,
    host_roots: OnceCell<Rc<dyn HostRoots>>,
    ledger: Rc<Ledger>,
    stats: Cell<HeapStats>,
}

const SMALLEST_BUDGET: usize = 2 << 20;

impl Heap {
    pub(crate) fn new(ledger: Rc<Ledger>) -> Heap {
        Heap {
            space: blocks::Space::default(),
            allocated: Cell::new(0),
            objects: Cell::new(0),
            budget: Cell::new(SMALLEST_BUDGET),
            wants_collection: Cell::new(false),
            stress: Cell::new(false),
            root_sets: roots::Registry::default(),
            attachments: attachments::Attachments::default(),
            handles: RefCell::default(),
            host_roots: OnceCell::new(),
            ledger,
            stats: Cell::default(),
        }
    }

    /// Lets the host take part in every collection. Only the first call has an effect.
    pub fn set_host_roots(&self, roots: Rc<dyn HostRoots>) {
        self.host_roots.get_or_init(|| roots);
    }

    /// Collects at every safepoint that follows an allocation.
    pub fn set_stress(&self, stress: bool) {
        self.stress.set(stress);
    }

    pub fn stats(&self) -> HeapStats {
        let mut stats = self.stats.get();
        stats.allocated_bytes += self.allocated.get().saturating_sub(self.space.unused_bytes()) as u64;
        stats.allocated_objects += self.objects.get().saturating_sub(self.space.unused_cells()) as u64;
        stats
    }

    /// The free cells of a size class. Machine code takes one, and writes the type word, when there is one left.
    pub fn run(&self, class: usize) -> &Run {
        &self.space.runs[class]
    }

    /// A zeroed object with room for `size` bytes, its header included.
    #[inline]
    fn try_allocate(&self, ty: Type, size: usize) -> Option<Object> {
        // Allocating can't collect, so the heap may reach twice the limit before a collection tells what lives.
        let room = |limit: usize| {
            limit.saturating_mul(2).saturating_sub(self.ledger.total() + self.allocated.get()).min(limit)
        };
        self.ledger.limit().is_none_or(|limit| size <= room(limit)).then(|| self.take(ty, size))?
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
        self.take(ty, size).unwrap_or_else(|| std::alloc::handle_alloc_error(std::alloc::Layout::new::<Value>()))
    }

    #[cold]
    fn refill(&self, class: usize, cell_size: usize) -> Option<Object> {
        let bytes = self.space.refill(class, self.stress.get())?;
        self.objects.set(self.objects.get() + bytes / cell_size);
        self.count(bytes);
        self.run(class).take(cell_size)
    }

    /// The bytes that have been allocated since the last collection.
    pub fn recent_bytes(&self) -> usize {
        self.allocated.get()
    }

    fn count(&self, bytes: usize) {
        self.allocated.set(self.allocated.get() + bytes);
        // Just under the limit, collections stay a sixteenth of it apart. Over it, nothing more may be allocated.
        let room = match (self.ledger.room(), self.ledger.limit()) {
            (room @ 1.., Some(limit)) => room.max(limit / 16),
            (room, _) => room,
        };
        if self.stress.get() || self.allocated.get() >= self.budget.get().min(room) {
            self.wants_collection.set(true);
        }
    }
}

impl Runtime {
    /// Collects if enough has been allocated. See the heap's rules 3 and 4.
    #[inline]
    pub fn safepoint(&self) {
        if self.heap.wants_collection.get() {
            self.collect_garbage();
        }
    }

    /// The address of a zeroed object for machine code to fill in. This is a safepoint.
    pub fn allocate_for_machine_code(&self, ty: Type) -> usize {
        self.safepoint();
        self.heap.allocate(ty, offsets::FIELDS + self.layout(ty).size as usize).address()
    }
}
