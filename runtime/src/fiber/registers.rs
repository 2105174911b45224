//! The interpreter's registers: a stack of values for each fiber, which the collector scans conservatively.
//!
//! The stack is a list of chunks that are allocated as it grows. A frame lies within one chunk, and never moves.

use std::cell::{Cell, RefCell};
use std::ops::Deref;

use crate::Value;

const FIRST_CHUNK: usize = 512;
const LARGEST_CHUNK: usize = 64 << 10;

type Register = Cell<Value>;

pub struct Registers {
    /// The part of the current chunk that no frame has.
    free: Cell<Free>,
    chunks: RefCell<Vec<Chunk>>,
    /// How many registers the chunks may have together.
    capacity: Cell<usize>,
}

#[derive(Clone, Copy)]
struct Free {
    start: *const Register,
    count: usize,
}

struct Chunk {
    /// It is never resized, so frames can point into it.
    registers: Vec<Register>,
    /// How many were in use when the stack went on in the next chunk.
    used: usize,
}

/// The registers of one call.
pub struct Frame<'r> {
    registers: &'r [Register],
    free: &'r Cell<Free>,
    free_before: Free,
}

impl Chunk {
    fn whole(&self) -> Free {
        Free { start: self.registers.as_ptr(), count: self.registers.len() }
    }
}

impl Registers {
    pub(super) fn new(bytes: usize) -> Registers {
        let capacity = Cell::new(bytes / size_of::<Register>());
        let first = Chunk { registers: vec![Cell::new(Value::UNSET); FIRST_CHUNK], used: 0 };
        Registers { free: Cell::new(first.whole()), chunks: RefCell::new(vec![first]), capacity }
    }

    /// A frame of `size` registers, unless the stack is full.
    ///
    /// # Safety
    /// The frame holds stale values, some of them dead, so no register is read before it is written.
    /// A fiber's frames are dropped in the reverse of the order in which they were pushed.
    #[inline]
    pub unsafe fn push(&self, size: usize) -> Option<Frame<'_>> {
        let free_before = self.free.get();
        let free = if size <= free_before.count { free_before } else { self.next_chunk(size)? };
        self.free.set(Free { start: free.start.wrapping_add(size), count: free.count - size });
        // SAFETY: the free part lies in a chunk, and a chunk is dropped only when no frame is in it.
        let registers = unsafe { std::slice::from_raw_parts(free.start, size) };
        Some(Frame { registers, free: &self.free, free_before })
    }

    #[cold]
    fn next_chunk(&self, size: usize) -> Option<Free> {
        let mut chunks = self.chunks.borrow_mut();
        let current = self.current(&chunks);
        chunks[current].used = chunks[current].registers.len() - self.free.get().count;
        let next = current + 1;
        if chunks.get(next).is_none_or(|chunk| chunk.registers.len() < size) {
            chunks.truncate(next);
            let total: usize = chunks.iter().map(|chunk| chunk.registers.len()).sum();
            let length = total.min(LARGEST_CHUNK).max(size);
            if total.saturating_add(length) > self.capacity.get() {
                return None;
            }
            let mut registers = Vec::new();
            registers.try_reserve_exact(length).ok()?;
            registers.resize(length, Cell::new(Value::UNSET));
            chunks.push(Chunk { registers, used: 0 });
        }
        Some(chunks[next].whole())
    }

    /// The index of the current chunk.
    fn current(&self, chunks: &[Chunk]) -> usize {
        let Free { start, count } = self.free.get();
        let is_current = |chunk: &Chunk| chunk.registers.as_ptr_range().end == start.wrapping_add(count);
        chunks.iter().position(is_current).expect("the free part ends with a chunk")
    }

    pub(super) fn swap(&self, other: &Registers) {
        self.free.swap(&other.free);
        self.chunks.swap(&other.chunks);
        self.capacity.swap(&other.capacity);
    }

    /// Visits the payload of each register that a frame has.
    pub(super) fn for_each_payload(&self, visit: &mut impl FnMut(usize)) {
        let chunks = self.chunks.borrow();
        let current = self.current(&chunks);
        for (index, chunk) in chunks[..=current].iter().enumerate() {
            let used = if index == current { chunk.registers.len() - self.free.get().count } else { chunk.used };
            for register in &chunk.registers[..used] {
                visit(register.get().bits as usize);
            }
        }
    }
}

impl Deref for Frame<'_> {
    type Target = [Register];

    #[inline]
    fn deref(&self) -> &[Register] {
        self.registers
    }
}

impl Drop for Frame<'_> {
    #[inline]
    fn drop(&mut self) {
        self.free.set(self.free_before);
    }
}
