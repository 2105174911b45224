//! The few native stacks on which all suspendable fibers run.
//!
//! A fiber is bound to one stack when it starts, since its frames hold addresses within it. Its frames stay there while
//! it is suspended, until another fiber needs that stack. Then they are copied to the heap, and back before it goes on.
//! So a suspended fiber takes as much memory as its frames, and no mapping, yet each may recurse as deeply as the stack
//! allows. While there are no more fibers than stacks, nothing is copied.

use std::cell::{Cell, RefCell};
use std::collections::TryReserveError;
use std::io;
use std::mem::MaybeUninit;
use std::rc::{Rc, Weak};

use super::stack::{self, Bounds, NativeStack};
use crate::prefetch::CACHE_LINE;

/// Enough for recursion 100,000 deep in the interpreter.
const LARGEST_STACK: usize = 96 << 20;
const SMALLEST_STACK: usize = 1 << 20;
const MOST_STACKS: usize = 16;
/// Under a memory limit, so many stacks share as much as the limit.
const MOST_STACKS_UNDER_A_LIMIT: usize = 4;

/// The switch itself uses the stack below the last frame that we can see: for a few saved registers, and without
/// optimization for two small frames.
const BYTES_BELOW_TOP: usize = 384;

/// Each stack starts this much lower in its page than the last, so that their frames fall into different cache sets.
const STAGGER: usize = 5 * CACHE_LINE;

const WORD: usize = size_of::<usize>();

struct SharedStack {
    native: RefCell<NativeStack>,
    bounds: Bounds,
    /// Whose frames lie on it.
    resident: RefCell<Weak<Frames>>,
}

/// A fiber's claim to a shared stack.
#[derive(Clone)]
pub(super) struct Lease(Rc<SharedStack>);

#[cfg_attr(target_family = "wasm", expect(dead_code))]
impl Lease {
    pub fn native(&self) -> &RefCell<NativeStack> {
        &self.0.native
    }

    pub fn bounds(&self) -> Bounds {
        self.0.bounds
    }
}

/// The frames of one fiber.
pub(super) struct Frames {
    lease: Lease,
    /// The lowest address that may hold a value, while the fiber is suspended. It is 0 before and after.
    top: Cell<usize>,
    is_resident: Cell<bool>,
    /// Its part of the stack, unless it is resident.
    copy: RefCell<Vec<MaybeUninit<usize>>>,
}

#[derive(Default)]
pub(super) struct SharedStacks {
    all: RefCell<Vec<Rc<SharedStack>>>,
    /// Once all are taken, new fibers get each in turn.
    next: Cell<usize>,
}

impl SharedStacks {
    /// Binds a new fiber to a stack.
    pub fn bind(&self, memory_limit: Option<usize>) -> io::Result<Rc<Frames>> {
        let lease = Lease(self.choose(memory_limit)?);
        Ok(Rc::new(Frames { lease, top: Cell::new(0), is_resident: Cell::new(false), copy: RefCell::default() }))
    }

    fn choose(&self, memory_limit: Option<usize>) -> io::Result<Rc<SharedStack>> {
        let mut all = self.all.borrow_mut();
        if let Some(free) = all.iter().find(|stack| Rc::strong_count(stack) == 1) {
            return Ok(free.clone());
        }
        let most = if memory_limit.is_some() { MOST_STACKS_UNDER_A_LIMIT } else { MOST_STACKS };
        if all.len() < most {
            let usable =
                memory_limit.map_or(LARGEST_STACK, |limit| (limit / most).clamp(SMALLEST_STACK, LARGEST_STACK));
            match NativeStack::new(usable).or_else(|_| NativeStack::new(SMALLEST_STACK)) {
                Ok(native) => {
                    let mut bounds = native.bounds();
                    bounds.base -= all.len() * STAGGER;
                    let stack = SharedStack { native: RefCell::new(native), bounds, resident: RefCell::default() };
                    return Ok(all.push_mut(Rc::new(stack)).clone());
                }
                Err(error) if all.is_empty() => return Err(error),
                Err(_) => {}
            }
        }
        self.next.update(|next| (next + 1) % all.len());
        Ok(all[self.next.get()].clone())
    }

    /// Gives the system back the stacks that no fiber is bound to.
    pub fn release_unused(&self) {
        self.all.borrow_mut().retain(|stack| Rc::strong_count(stack) > 1);
    }
}

impl Frames {
    pub fn lease(&self) -> Lease {
        self.lease.clone()
    }

    #[inline]
    pub fn bounds(&self) -> Bounds {
        self.lease.0.bounds
    }

    /// Notes that the fiber is about to be suspended, with all its values above `top`.
    #[inline]
    pub fn set_top(&self, top: usize) {
        self.top.set(top);
    }

    /// How many words must be kept while the fiber is suspended.
    #[inline]
    fn words(&self) -> usize {
        match self.top.get() {
            0 => 0,
            top => (self.bounds().base - top + BYTES_BELOW_TOP) / WORD,
        }
    }

    /// The memory that it takes while the fiber is suspended, on the stack or on the heap.
    #[inline]
    pub fn bytes(&self) -> usize {
        WORD * self.words().max(self.copy.borrow().capacity())
    }

    #[inline]
    pub fn is_resident(&self) -> bool {
        self.is_resident.get()
    }

    /// The address and the size of its copy on the heap.
    #[inline]
    pub fn place_of_copy(&self) -> (usize, usize) {
        let copy = self.copy.borrow();
        (copy.as_ptr().addr(), WORD * copy.len())
    }

    /// Puts the frames on their stack, and returns how many bytes that has copied.
    ///
    /// # Safety
    /// No fiber is running on that stack.
    #[inline]
    pub unsafe fn make_resident(self: &Rc<Self>) -> Result<usize, TryReserveError> {
        if self.is_resident.get() {
            return Ok(0);
        }
        let stack = &self.lease.0;
        let mut resident = stack.resident.borrow_mut();
        let evicted = resident.upgrade().map_or(Ok(0), |other| other.evict())?;
        let copy = self.copy.borrow();
        let start = (stack.bounds.base - WORD * copy.len()) as *mut MaybeUninit<usize>;
        // SAFETY: the words came from this place, and those of the fiber that was here have been saved.
        unsafe { start.copy_from_nonoverlapping(copy.as_ptr(), copy.len()) };
        *resident = Rc::downgrade(self);
        self.is_resident.set(true);
        Ok(evicted + WORD * copy.len())
    }

    fn evict(&self) -> Result<usize, TryReserveError> {
        let words = self.words();
        let mut copy = self.copy.borrow_mut();
        copy.clear();
        if copy.capacity() > 4 * words {
            copy.shrink_to(words);
        }
        copy.try_reserve_exact(words)?;
        let start = (self.bounds().base - WORD * words) as *const MaybeUninit<usize>;
        // SAFETY: the range lies in the stack, which the lease keeps mapped, and nothing runs on it.
        copy.extend_from_slice(unsafe { std::slice::from_raw_parts(start, words) });
        self.is_resident.set(false);
        Ok(WORD * words)
    }

    /// Visits each word of a suspended fiber's frames.
    pub fn for_each_word(&self, visit: &mut impl FnMut(usize)) {
        let copy = self.copy.borrow();
        let range = if self.is_resident.get() {
            self.top.get()..self.bounds().base
        } else {
            let all = copy.as_ptr_range();
            all.start as usize + BYTES_BELOW_TOP..all.end as usize
        };
        // SAFETY: the range lies in the stack, which the lease keeps mapped, or in the copy.
        unsafe { stack::for_each_word(range, visit) };
    }
}
