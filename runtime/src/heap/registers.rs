//! The interpreter's registers: one stack of values, which the collector scans conservatively.
//!
//! A new frame holds stale values, some of them dead. Verified code never reads a register before writing it.

use std::cell::Cell;
use std::mem::MaybeUninit;
use std::ops::Deref;
use std::ptr::NonNull;

use crate::Value;

/// Only the pages that get used take memory.
const CAPACITY: usize = 16 << 20;

pub struct Registers {
    memory: NonNull<[MaybeUninit<Cell<Value>>]>,
    top: Cell<usize>,
    initialized: Cell<usize>,
}

/// The registers of one call. Frames are dropped in the reverse of the order in which they were pushed.
pub struct Frame<'r> {
    registers: &'r [Cell<Value>],
    top: &'r Cell<usize>,
}

impl Default for Registers {
    fn default() -> Registers {
        let memory = NonNull::from(Box::leak(Box::new_uninit_slice(CAPACITY)));
        Registers { memory, top: Cell::new(0), initialized: Cell::new(0) }
    }
}

impl Registers {
    /// A frame of `size` registers, unless the stack is full.
    #[inline]
    pub fn push(&self, size: usize) -> Option<Frame<'_>> {
        let (start, end) = (self.top.get(), self.top.get() + size);
        if end > self.initialized.get() {
            self.initialize_up_to(end)?;
        }
        self.top.set(end);
        Some(Frame { registers: &self.initialized()[start..end], top: &self.top })
    }

    #[cold]
    fn initialize_up_to(&self, end: usize) -> Option<()> {
        if end > CAPACITY {
            return None;
        }
        for index in self.initialized.replace(end)..end {
            // SAFETY: the index is within the allocation, and past everything that is borrowed.
            unsafe { self.memory.cast::<Value>().add(index).write(Value::UNSET) };
        }
        Some(())
    }

    #[inline]
    fn initialized(&self) -> &[Cell<Value>] {
        // SAFETY: that many registers have been written, and they are only ever shared as cells.
        unsafe { std::slice::from_raw_parts(self.memory.cast().as_ptr(), self.initialized.get()) }
    }

    pub(super) fn forget_stale_values(&self) {
        self.initialized.set(self.top.get());
    }

    pub(super) fn payloads(&self) -> impl Iterator<Item = usize> {
        self.initialized()[..self.top.get()].iter().map(|register| register.get().bits as usize)
    }
}

impl Drop for Registers {
    fn drop(&mut self) {
        // SAFETY: the memory came from a box, and no frame outlives the registers.
        drop(unsafe { Box::from_raw(self.memory.as_ptr()) });
    }
}

impl Deref for Frame<'_> {
    type Target = [Cell<Value>];

    #[inline]
    fn deref(&self) -> &[Cell<Value>] {
        self.registers
    }
}

impl Drop for Frame<'_> {
    #[inline]
    fn drop(&mut self) {
        self.top.set(self.top.get() - self.registers.len());
    }
}
