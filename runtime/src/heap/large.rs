//! The objects that are too large for a cell. Each has an allocation of its own, with its cards before it.

use std::alloc::{Layout, alloc_zeroed, dealloc};
use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, VecDeque};
use std::ops::{Range, RangeInclusive};

use super::Object;
use super::chunks::{discard_pages, prefer_huge_pages};
use super::header::Color;

pub(super) const ALIGNMENT: usize = 16;
/// From this size on, page faults and misses of the TLB take much of the time of a pass over an array.
const FEWEST_BYTES_IN_HUGE_PAGES: usize = 4 << 20;

/// The allocator gives memory of these sizes back to the system, and each page then faults again when it is used.
/// A larger array may never touch most of its pages, so it is better off with new ones.
const REUSED_SIZES: RangeInclusive<usize> = 64 << 10..=16 << 20;

/// By the object's address.
type Allocations = BTreeMap<usize, Allocation>;

#[derive(Default)]
pub(super) struct LargeObjects {
    young: RefCell<Allocations>,
    old: RefCell<Allocations>,
    old_bytes: Cell<usize>,
    /// What dead objects have left, oldest first. A loop that makes arrays asks for the same sizes again.
    idle: RefCell<VecDeque<Allocation>>,
    idle_bytes: Cell<usize>,
}

struct Allocation {
    start: *mut u8,
    layout: Layout,
    object: Object,
}

impl Allocation {
    fn new(layout: Layout, cards: usize) -> Option<Allocation> {
        // SAFETY: a large object's size isn't zero.
        let start = unsafe { alloc_zeroed(layout) };
        let object = Object::at_address(start as usize + cards).filter(|_| !start.is_null())?;
        if layout.size() >= FEWEST_BYTES_IN_HUGE_PAGES {
            prefer_huge_pages(start as usize..start as usize + layout.size());
        }
        Some(Allocation { start, layout, object })
    }

    fn end(&self) -> usize {
        self.start as usize + self.layout.size()
    }
}

impl Drop for Allocation {
    fn drop(&mut self) {
        // SAFETY: it was allocated with this layout, and nothing reaches its object any more (heap rule 3).
        unsafe { dealloc(self.start, self.layout) };
    }
}

/// An object that a sweep has passed.
pub(super) struct Swept {
    pub address: usize,
    pub freed_bytes: usize,
}

impl LargeObjects {
    /// A zeroed object of `size` bytes, after `cards` zeroed bytes. Those must keep it aligned.
    pub fn allocate(&self, size: usize, cards: usize) -> Option<Object> {
        let layout = Layout::from_size_align(size.checked_add(cards)?, ALIGNMENT).ok()?;
        let allocation = self.reuse(layout, cards).or_else(|| Allocation::new(layout, cards))?;
        let object = allocation.object;
        object.set_large();
        self.young.borrow_mut().insert(object.address(), allocation);
        Some(object)
    }

    fn reuse(&self, layout: Layout, cards: usize) -> Option<Allocation> {
        if !REUSED_SIZES.contains(&layout.size()) {
            return None;
        }
        let mut idle = self.idle.borrow_mut();
        let fits = |it: &Allocation| it.layout == layout && it.object.address() == it.start as usize + cards;
        let index = idle.iter().rposition(fits)?;
        let allocation = idle.remove(index)?;
        self.idle_bytes.update(|bytes| bytes - layout.size());
        // SAFETY: the allocation has this size, and its object is dead.
        unsafe { allocation.start.write_bytes(0, layout.size()) };
        Some(allocation)
    }

    fn retire(&self, dead: Allocation) {
        if REUSED_SIZES.contains(&dead.layout.size()) {
            self.idle_bytes.update(|bytes| bytes + dead.layout.size());
            self.idle.borrow_mut().push_back(dead);
        }
    }

    /// Frees idle memory until at most `kept_bytes` are left.
    pub fn release(&self, kept_bytes: usize) {
        let mut idle = self.idle.borrow_mut();
        while let Some(oldest) = idle.pop_front_if(|_| self.idle_bytes.get() > kept_bytes) {
            self.idle_bytes.update(|bytes| bytes - oldest.layout.size());
        }
    }

    pub fn old_bytes(&self) -> usize {
        self.old_bytes.get()
    }

    #[inline]
    pub fn young_around(&self, address: usize) -> Option<Object> {
        object_around(&self.young.borrow(), address)
    }

    pub fn old_around(&self, address: usize) -> Option<Object> {
        object_around(&self.old.borrow(), address)
    }

    pub fn young_ranges(&self) -> Vec<Range<usize>> {
        self.young.borrow().iter().map(|(&address, allocation)| address..allocation.end()).collect()
    }

    pub fn old_objects(&self) -> Vec<Object> {
        self.old.borrow().values().map(|allocation| allocation.object).collect()
    }

    /// Frees the young objects that have not been promoted.
    pub fn free_young(&self) {
        for (address, allocation) in self.young.take() {
            if allocation.object.is_young() {
                self.retire(allocation);
            } else {
                self.old_bytes.update(|bytes| bytes + allocation.layout.size());
                self.old.borrow_mut().insert(address, allocation);
            }
        }
    }

    /// Frees the first old object above an address, unless it has this color. With `discards`, its pages go back to the
    /// system. Without, they may be kept for the next object.
    pub fn sweep_next(&self, above: usize, color: Color, discards: bool) -> Option<Swept> {
        let mut old = self.old.borrow_mut();
        let (&address, allocation) = old.range(above + 1..).next()?;
        if allocation.object.header().color == color {
            return Some(Swept { address, freed_bytes: 0 });
        }
        let freed_bytes = allocation.layout.size();
        let dead = old.remove(&address)?;
        if discards {
            // SAFETY: the object is dead, and its memory is freed next.
            unsafe { discard_pages(dead.start as usize..dead.end()) };
        } else {
            self.retire(dead);
        }
        self.old_bytes.update(|bytes| bytes - freed_bytes);
        Some(Swept { address, freed_bytes })
    }
}

#[inline]
fn object_around(allocations: &Allocations, address: usize) -> Option<Object> {
    let (_, allocation) = allocations.range(..=address).next_back()?;
    (address < allocation.end()).then_some(allocation.object)
}
