//! The objects that are too large for a cell. Each has an allocation of its own, with its cards before it.

use std::alloc::{Layout, alloc_zeroed, dealloc};
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use super::Object;
use super::chunks::{discard_pages, prefer_huge_pages};
use super::header::Color;

pub(super) const ALIGNMENT: usize = 16;
/// From this size on, page faults and misses of the TLB take much of the time of a pass over an array.
const FEWEST_BYTES_IN_HUGE_PAGES: usize = 4 << 20;

/// By the object's address.
type Allocations = BTreeMap<usize, Allocation>;

#[derive(Default)]
pub(super) struct LargeObjects {
    young: RefCell<Allocations>,
    old: RefCell<Allocations>,
    old_bytes: Cell<usize>,
}

struct Allocation {
    start: *mut u8,
    layout: Layout,
    object: Object,
}

impl Allocation {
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
        // SAFETY: a large object's size isn't zero.
        let start = unsafe { alloc_zeroed(layout) };
        let object = Object::at_address(start as usize + cards).filter(|_| !start.is_null())?;
        object.set_large();
        if size >= FEWEST_BYTES_IN_HUGE_PAGES {
            prefer_huge_pages(start as usize..start as usize + layout.size());
        }
        self.young.borrow_mut().insert(object.address(), Allocation { start, layout, object });
        Some(object)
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

    pub fn young_addresses(&self) -> Vec<usize> {
        self.young.borrow().keys().copied().collect()
    }

    pub fn old_objects(&self) -> Vec<Object> {
        self.old.borrow().values().map(|allocation| allocation.object).collect()
    }

    /// Frees the young objects that have not been promoted.
    pub fn free_young(&self) {
        for (address, allocation) in self.young.take() {
            if !allocation.object.is_young() {
                self.old_bytes.update(|bytes| bytes + allocation.layout.size());
                self.old.borrow_mut().insert(address, allocation);
            }
        }
    }

    /// Frees the first old object above an address, unless it has this color. With `discards`, its pages go back to the
    /// system. Without, the allocator may keep them for the next object.
    pub fn sweep_next(&self, above: usize, color: Color, discards: bool) -> Option<Swept> {
        let mut old = self.old.borrow_mut();
        let (&address, allocation) = old.range(above + 1..).next()?;
        if allocation.object.header().color == color {
            return Some(Swept { address, freed_bytes: 0 });
        }
        let freed_bytes = allocation.layout.size();
        if discards {
            // SAFETY: the object is dead, and its memory is freed next.
            unsafe { discard_pages(allocation.start as usize..allocation.end()) };
        }
        old.remove(&address);
        self.old_bytes.update(|bytes| bytes - freed_bytes);
        Some(Swept { address, freed_bytes })
    }
}

#[inline]
fn object_around(allocations: &Allocations, address: usize) -> Option<Object> {
    let (_, allocation) = allocations.range(..=address).next_back()?;
    (address < allocation.end()).then_some(allocation.object)
}
