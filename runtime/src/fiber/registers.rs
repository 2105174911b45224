//! The interpreter's registers: a stack of values for each fiber, which the collector scans conservatively.
//!
//! The stack is a list of chunks that are allocated as it grows. A frame lies within one chunk, and never moves.

use std::cell::{Cell, RefCell};
use std::ops::Deref;

use crate::Value;

/// A task that does little needs no more.
const SMALLEST_CHUNK: usize = 64;
const LARGEST_CHUNK: usize = 64 << 10;

type Register = Cell<Value>;

#[derive(Default)]
pub struct Registers {
    /// The part of the current chunk that no frame has.
    free: Cell<Free>,
    chunks: RefCell<Vec<Chunk>>,
    /// How many registers the chunks may have together.
    capacity: Cell<usize>,
    /// How many they have.
    total: Cell<usize>,
}

#[derive(Clone, Copy)]
struct Free {
    start: *const Register,
    count: usize,
}

impl Default for Free {
    fn default() -> Free {
        Free { start: std::ptr::dangling(), count: 0 }
    }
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
    pub(super) fn set_capacity(&self, bytes: usize) {
        self.capacity.set(bytes / size_of::<Register>());
    }

    #[inline]
    pub(super) fn bytes(&self) -> usize {
        self.total.get() * size_of::<Register>()
    }

    /// Runs `run` with room for so many more bytes, which no later frame gets.
    pub(super) fn with_more_room<T>(&self, bytes: usize, run: impl FnOnce() -> T) -> T {
        let capacity = self.capacity.get();
        self.capacity.set(capacity + bytes / size_of::<Register>());
        let result = run();
        self.capacity.set(capacity);
        if self.total.get() > capacity {
            let mut chunks = self.chunks.borrow_mut();
            let next = self.current(&chunks).map_or(0, |current| current + 1);
            self.keep_chunks(&mut chunks, next);
        }
        result
    }

    /// Frees all but the first `count` chunks, and gives the number of registers that are left.
    fn keep_chunks(&self, chunks: &mut Vec<Chunk>, count: usize) -> usize {
        chunks.truncate(count);
        self.total.set(chunks.iter().map(|chunk| chunk.registers.len()).sum());
        self.total.get()
    }

    /// Frees the chunks. There must be no frame.
    pub(super) fn release(&self) {
        self.free.take();
        self.chunks.take();
        self.total.take();
    }

    /// A frame of `size` registers, unless the stack is full.
    ///
    /// # Safety
    /// The frame holds stale values, some of them dead, so no register is read before it is written.
    /// A fiber's frames are dropped in the reverse of the order in which they were pushed.
    #[inline]
    pub unsafe fn push(&self, size: usize) -> Option<Frame<'_>> {
        let free_before = self.free.get();
        let (free_before, free) =
            if size <= free_before.count { (free_before, free_before) } else { self.next_chunk(size)? };
        self.free.set(Free { start: free.start.wrapping_add(size), count: free.count - size });
        // SAFETY: the free part lies in a chunk, and a chunk is dropped only when no frame is in it.
        let registers = unsafe { std::slice::from_raw_parts(free.start, size) };
        Some(Frame { registers, free: &self.free, free_before })
    }

    /// What is free when the new frame has been dropped, and the chunk for that frame.
    #[cold]
    fn next_chunk(&self, size: usize) -> Option<(Free, Free)> {
        let mut chunks = self.chunks.borrow_mut();
        let current = self.current(&chunks);
        if let Some(current) = current {
            chunks[current].used = chunks[current].registers.len() - self.free.get().count;
        }
        let next = current.map_or(0, |current| current + 1);
        if chunks.get(next).is_none_or(|chunk| chunk.registers.len() < size) {
            let total = self.keep_chunks(&mut chunks, next);
            let length = total.clamp(SMALLEST_CHUNK, LARGEST_CHUNK).max(size);
            if total.saturating_add(length) > self.capacity.get() {
                return None;
            }
            let mut registers = Vec::new();
            registers.try_reserve_exact(length).ok()?;
            registers.resize(length, Cell::new(Value::UNSET));
            chunks.push(Chunk { registers, used: 0 });
            self.total.set(total + length);
        }
        let whole = chunks[next].whole();
        Some((if current.is_some() { self.free.get() } else { whole }, whole))
    }

    /// The index of the current chunk. There is none before the first frame.
    fn current(&self, chunks: &[Chunk]) -> Option<usize> {
        let Free { start, count } = self.free.get();
        let is_current = |chunk: &Chunk| chunk.registers.as_ptr_range().end == start.wrapping_add(count);
        chunks.iter().position(is_current)
    }

    #[inline]
    pub(super) fn swap(&self, other: &Registers) {
        self.free.swap(&other.free);
        self.chunks.swap(&other.chunks);
        self.capacity.swap(&other.capacity);
        self.total.swap(&other.total);
    }

    /// Visits the payload of each register that a frame has.
    pub(super) fn for_each_payload(&self, visit: &mut impl FnMut(usize)) {
        let chunks = self.chunks.borrow();
        let Some(current) = self.current(&chunks) else { return };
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
