//! Takes memory for blocks from the system, in chunks, and gives it back.

use std::alloc::{Layout, alloc, dealloc};
use std::collections::BTreeSet;
use std::ops::Range;
use std::ptr::NonNull;

use super::blocks::BLOCK_SIZE;

const BLOCKS_IN_A_CHUNK: usize = 32;
const CHUNK: Layout = match Layout::from_size_align(BLOCKS_IN_A_CHUNK * BLOCK_SIZE, BLOCK_SIZE) {
    Ok(layout) => layout,
    Err(_) => panic!("the block size is a power of two"),
};

/// Address space that a heap of several chunks sets aside, for when the system has no more.
const SPARE_BYTES: usize = 8 << 20;

#[derive(Default)]
pub(super) struct Chunks {
    starts: BTreeSet<usize>,
    /// The unused blocks that take memory. The last is the likeliest to be in the cache.
    resident: Vec<usize>,
    /// The unused blocks that take only address space.
    vacant: BTreeSet<usize>,
    /// It is never touched, so it takes no memory.
    spare: Vec<u8>,
}

impl Chunks {
    /// The address of an unused block.
    pub fn take_block(&mut self) -> Option<usize> {
        if self.resident.is_empty() && self.vacant.is_empty() {
            self.add_chunk()?;
        }
        self.resident.pop().or_else(|| self.vacant.pop_first())
    }

    fn add_chunk(&mut self) -> Option<()> {
        // SAFETY: a chunk's size isn't zero.
        let start = NonNull::new(unsafe { alloc(CHUNK) })?.as_ptr() as usize;
        if self.starts.len() > 1 {
            // Without it the heap still works, until the system refuses a chunk.
            _ = self.spare.try_reserve_exact(SPARE_BYTES);
        }
        self.starts.insert(start);
        self.vacant.extend(blocks_of(start));
        Some(())
    }

    pub fn give_back(&mut self, block: usize) {
        self.resident.push(block);
    }

    pub fn release_spare(&mut self) {
        self.spare = Vec::new();
    }

    pub fn starts(&self) -> Vec<usize> {
        self.starts.iter().copied().collect()
    }

    /// The memory that unused blocks take.
    pub fn idle_bytes(&self) -> usize {
        self.resident.len() * BLOCK_SIZE
    }

    /// Gives the system back the memory of so many unused blocks, and each chunk that is then vacant as a whole.
    pub fn release(&mut self, count: usize) {
        let mut blocks = self.resident.split_off(self.resident.len() - count);
        blocks.sort_unstable();
        for neighbors in blocks.chunk_by(|block, next| block + BLOCK_SIZE == *next) {
            // SAFETY: the blocks are ours, and unused.
            unsafe { discard_pages(neighbors[0]..neighbors[0] + neighbors.len() * BLOCK_SIZE) };
        }
        for block in blocks {
            self.vacant.insert(block);
            let start = *self.starts.range(..=block).next_back().expect("a block lies in a chunk");
            if self.vacant.range(start..start + CHUNK.size()).count() == BLOCKS_IN_A_CHUNK {
                self.free_chunk(start);
            }
        }
    }

    fn free_chunk(&mut self, start: usize) {
        self.starts.remove(&start);
        for block in blocks_of(start) {
            self.vacant.remove(&block);
        }
        // SAFETY: it was allocated with this layout, and none of its blocks is in use.
        unsafe { dealloc(start as *mut u8, CHUNK) };
    }
}

impl Drop for Chunks {
    fn drop(&mut self) {
        for &start in &self.starts {
            // SAFETY: it was allocated with this layout, and the engine's values die with it.
            unsafe { dealloc(start as *mut u8, CHUNK) };
        }
    }
}

/// The addresses of a chunk's blocks.
pub(super) fn blocks_of(chunk: usize) -> impl Iterator<Item = usize> {
    (chunk..chunk + CHUNK.size()).step_by(BLOCK_SIZE)
}

/// Lets the system take back the whole pages within a range. An allocator keeps much of what is merely freed.
///
/// # Safety
/// The caller owns the range, and won't read it again before writing to it.
pub(super) unsafe fn discard_pages(range: Range<usize>) {
    #[cfg(unix)]
    // SAFETY: as the caller promises. If the call fails, the pages only stay.
    unsafe {
        let page = libc::sysconf(libc::_SC_PAGESIZE) as usize;
        let start = range.start.next_multiple_of(page);
        let end = range.end - range.end % page;
        if start < end {
            libc::madvise(start as *mut libc::c_void, end - start, libc::MADV_DONTNEED);
        }
    }
    #[cfg(not(unix))]
    let _ = range;
}

/// Asks the system to back the whole huge pages within these addresses as such. It may refuse.
pub(super) fn prefer_huge_pages(addresses: Range<usize>) {
    const HUGE_PAGE: usize = 2 << 20;
    let start = addresses.start.next_multiple_of(HUGE_PAGE);
    let length = addresses.end.saturating_sub(start) / HUGE_PAGE * HUGE_PAGE;
    cfg_select! {
        // SAFETY: this advice changes no content.
        target_os = "linux" => _ = unsafe { libc::madvise(start as *mut libc::c_void, length, libc::MADV_HUGEPAGE) },
        _ => _ = (start, length),
    }
}
